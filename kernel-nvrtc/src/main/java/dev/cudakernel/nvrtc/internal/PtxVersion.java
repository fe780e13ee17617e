package dev.cudakernel.nvrtc.internal;

import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets an older driver load PTX from a newer NVRTC.
 *
 * <p>NVRTC marks all PTX with its own version, whatever instructions it holds, and a driver refuses
 * any version above its own. With the mark lowered, the driver judges the instructions themselves,
 * and still refuses PTX whose target or instructions are too new for it.
 */
public final class PtxVersion {
  private static final Pattern DIRECTIVE =
      Pattern.compile("^[ \\t]*\\.version[ \\t]+((\\d{1,2})\\.(\\d))\\b", Pattern.MULTILINE);

  /** The PTX version of CUDA 12.8, whose bulk copies may name the block's own shared memory. */
  private static final int FIRST_WITH_COPY_TO_BLOCK = 87;

  private PtxVersion() {}

  /**
   * Gives the PTX in the form for a driver: with its {@code .version} lowered to the newest that
   * the driver reads, and without the line information that would crash it. A driver of unknown age
   * gets the PTX as it is.
   *
   * @param driverCudaVersion as {@code cuDriverGetVersion} gives it, such as 12020 for CUDA 12.2
   */
  public static String lowered(String ptx, int driverCudaVersion) {
    int major = driverCudaVersion / 1000;
    int minor = driverCudaVersion % 1000 / 10;
    String safe =
        LineInformation.crashesAssemblerOf(major, minor)
            ? LineInformation.withoutInlinedCalls(ptx)
            : ptx;
    OptionalInt newest = newestReadBy(major, minor);
    return newest.isPresent() ? withVersionAtMost(safe, newest.getAsInt()) : safe;
  }

  private static String withVersionAtMost(String ptx, int limit) {
    Matcher directive = DIRECTIVE.matcher(ptx);
    if (!directive.find()) {
      return ptx;
    }
    int stated = Integer.parseInt(directive.group(2) + directive.group(3));
    if (stated <= limit) {
      return ptx;
    }
    String version = limit / 10 + "." + limit % 10;
    String marked =
        ptx.substring(0, directive.start(1)) + version + ptx.substring(directive.end(1));
    return limit < FIRST_WITH_COPY_TO_BLOCK ? withCopiesToCluster(marked) : marked;
  }

  /**
   * Older PTX can name only the cluster's shared memory as the destination of a bulk tensor copy.
   * The block's own shared memory is part of that, at the same addresses, so the copy is the same.
   */
  private static String withCopiesToCluster(String ptx) {
    return ptx.replaceAll("(\\.\\dd\\.shared::)cta(\\.global\\.)", "$1cluster$2");
  }

  /** The PTX version of a CUDA release, where 82 stands for 8.2. */
  private static OptionalInt newestReadBy(int major, int minor) {
    if (major == 12) {
      // CUDA 12.6 kept PTX 8.5, so the later releases are one behind.
      return OptionalInt.of(80 + (minor <= 5 ? minor : minor - 1));
    }
    return major == 13 && minor <= 4 ? OptionalInt.of(90 + minor) : OptionalInt.empty();
  }
}
