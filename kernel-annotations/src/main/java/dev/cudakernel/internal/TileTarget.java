package dev.cudakernel.internal;

import dev.cudakernel.BFloat16;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.Intrinsic.Effect;

/**
 * What the library of tiles may ask about the kernel that it is compiled into. The linker replaces
 * each call with a constant, so that it can choose code and give arrays their lengths.
 */
public final class TileTarget {
  /** The architecture that has a form of its own. */
  public static final int HOPPER = 90;

  private TileTarget() {}

  /**
   * Whether a device of an architecture runs what is compiled for Hopper alone. A CPU device does.
   * It has the architecture 0, unless it stands in for some GPU.
   */
  public static boolean runsHopperCode(int architecture) {
    return architecture == HOPPER || architecture == 0;
  }

  /** Whether this is the form for Hopper. A kernel that asks is compiled once for each answer. */
  @Intrinsic(value = "false", effect = Effect.POSITION)
  public static boolean isHopper() {
    return GridPlace.current().isHopperForm();
  }

  /** The kernel's {@code blockDim}, or 0 unless it declares one of a single row. */
  @Intrinsic(value = "0", effect = Effect.POSITION)
  public static int threads() {
    return GridPlace.current().blockDim(0);
  }

  /** Whether a matrix holds {@code BFloat16}. The linker refuses all but that and {@code Half}. */
  @Intrinsic(value = "false", effect = Effect.MEMORY)
  public static <T> boolean holdsBFloats(T[][] matrix) {
    return matrix instanceof BFloat16[][];
  }
}
