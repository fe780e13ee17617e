package dev.cudakernel.internal;

import java.util.List;
import java.util.Set;

/**
 * What the processor learned from a kernel's body and the runtime needs at a launch.
 *
 * @param name the kernel as users know it, such as {@code Blas.sum}
 * @param indices how many index parameters it has; none for a grid kernel
 * @param blockDim the three declared block sizes, or none
 * @param sharedBytes the size of its static shared arrays
 * @param cooperative whether its threads may wait for each other
 * @param entries the entry variants, from the most demanding to the most general
 * @param faults where it can fault; empty if it cannot, and then it takes no fault slot
 * @param assertions the top-level classes whose assert statements it holds
 * @param build how it was compiled, and to what
 */
public record KernelDescriptor(
    String name,
    int indices,
    List<Integer> blockDim,
    int sharedBytes,
    boolean cooperative,
    List<Parameter> parameters,
    List<Entry> entries,
    FaultTable faults,
    List<String> assertions,
    Build build) {

  /** The format of launchers, descriptors and the kernel ABI that this release writes. */
  public static final int FORMAT = 1;

  /** The most threads in a block of an index kernel, which is compiled for that many. */
  public static final int INDEX_BLOCK_THREADS = 256;

  /**
   * One argument of a launch.
   *
   * @param type the Java type, such as {@code float} or {@code float[]}
   * @param covered whether every call writes the element at its own index, and none reads any
   */
  public record Parameter(
      String name, String type, boolean read, boolean written, boolean covered) {
    public boolean isArray() {
      return type.endsWith("[]");
    }
  }

  /** A {@code __global__} function, and what a launch must guarantee in order to use it. */
  public record Entry(String symbol, Set<Guarantee> requires) {}

  /** A fact about a launch's arguments. */
  public enum Guarantee {
    /** No array that is written is also passed for another parameter. */
    UNALIASED
  }

  /**
   * The compiled forms that lie beside the descriptor. Architectures are numbers: 90 for sm_90.
   *
   * @param options what NVRTC must be told for the source to keep its meaning
   * @param ptx the architecture of the PTX, or 0 if there is none
   */
  public record Build(List<String> options, int ptx, List<Integer> cubins) {}
}
