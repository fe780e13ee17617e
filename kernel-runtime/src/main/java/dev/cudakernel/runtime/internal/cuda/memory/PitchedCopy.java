package dev.cudakernel.runtime.internal.cuda.memory;

import dev.cudakernel.runtime.internal.cuda.driver.Context;
import dev.cudakernel.runtime.internal.memory.Region;

/**
 * Copies between regions that a GPU reaches and that may have gaps, many rows with each call. The
 * offsets count the bytes of the elements alone.
 */
public final class PitchedCopy {
  /** {@code CU_DEVICE_ATTRIBUTE_MAX_PITCH} of every GPU. */
  private static final long MAX_PITCH = Integer.MAX_VALUE;

  private PitchedCopy() {}

  public static void enqueue(
      Context context,
      Region from,
      long fromOffset,
      Region to,
      long toOffset,
      long bytes,
      long stream) {
    for (long done = 0; done < bytes; ) {
      long source = fromOffset + done;
      long target = toOffset + done;
      long width = Math.min(bytes - done, Math.min(leftInRun(from, source), leftInRun(to, target)));
      long rows =
          Math.min(
              (bytes - done) / width, Math.min(rows(from, source, width), rows(to, target, width)));
      long sourceAddress = from.start() + from.offsetOf(source);
      long targetAddress = to.start() + to.offsetOf(target);
      if (rows == 1 || Math.max(pitch(from, width), pitch(to, width)) > MAX_PITCH) {
        context.copy(sourceAddress, targetAddress, width, stream);
        done += width;
      } else {
        context.copyRows(
            sourceAddress,
            pitch(from, width),
            targetAddress,
            pitch(to, width),
            width,
            rows,
            stream);
        done += width * rows;
      }
    }
  }

  private static long leftInRun(Region region, long offset) {
    return region.runBytes() - offset % region.runBytes();
  }

  /** How many rows of a width lie evenly apart from an offset on: whole runs, or parts of one. */
  private static long rows(Region region, long offset, long width) {
    return isRunByRun(region, width)
        ? region.runsAtPitch(offset)
        : leftInRun(region, offset) / width;
  }

  private static long pitch(Region region, long width) {
    return isRunByRun(region, width) ? region.pitch() : width;
  }

  private static boolean isRunByRun(Region region, long width) {
    return region.hasGaps() && width == region.runBytes();
  }
}
