package dev.cudakernel.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Something that a kernel was built from, and that can change without the kernel being built again.
 *
 * @param resource the path of a class file or of a CUDA C file, from the root of the class path
 * @param methods for a class, the names of the methods that the kernel depends on
 */
public record Input(String resource, String fingerprint, List<String> methods) {
  /** Reads a resource by its path. */
  public interface Source {
    Optional<byte[]> read(String path) throws IOException;
  }

  /** The input as it is now, or empty if it cannot be found. */
  public static Optional<Input> of(String resource, List<String> methods, Source source)
      throws IOException {
    Optional<byte[]> content = source.read(resource);
    if (content.isEmpty()) {
      return Optional.empty();
    }
    CRC32 checksum = new CRC32();
    checksum.update(
        resource.endsWith(".class")
            ? new ClassFile(content.get(), source).describe(methods).getBytes(UTF_8)
            : content.get());
    return Optional.of(new Input(resource, Long.toHexString(checksum.getValue()), methods));
  }

  public void writeTo(Lines out) {
    out.add("input", Stream.concat(Stream.of(resource, fingerprint), methods.stream()).toArray());
  }

  public static List<Input> readFrom(Lines in) {
    return in.all("input").stream()
        .map(w -> new Input(w.get(0), w.get(1), w.subList(2, w.size())))
        .toList();
  }
}
