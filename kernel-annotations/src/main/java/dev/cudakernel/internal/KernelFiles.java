package dev.cudakernel.internal;

import java.util.HexFormat;

/** The names of the resources that lie beside a launcher for one kernel. */
public record KernelFiles(String stem) {
  /** Escapes all but ASCII, since a build and a deployment may encode file names differently. */
  public static KernelFiles of(String... nameParts) {
    StringBuilder stem = new StringBuilder();
    for (char c : String.join(".", nameParts).toCharArray()) {
      if (c < 128) {
        stem.append(c);
      } else {
        stem.append('-').append(HexFormat.of().toHexDigits(c));
      }
    }
    return new KernelFiles(stem.toString());
  }

  /** The resources of the form that a kernel with tiles has for Hopper. */
  public KernelFiles ofHopperForm() {
    return new KernelFiles(stem + ".sm_90a");
  }

  public String descriptor() {
    return stem + ".kernel";
  }

  public String source() {
    return stem + ".cu";
  }

  public String ptx() {
    return stem + ".ptx";
  }

  public String newerPtx(int architecture) {
    return stem + ".compute_" + architecture + ".ptx";
  }

  public String cubin(int architecture) {
    return stem + ".sm_" + architecture + ".cubin";
  }
}
