package dev.cudakernel.runtime;

/**
 * The priorities of a device's streams and launches. A lower number is more urgent.
 *
 * @param least the least urgent, which is the default
 * @param greatest the most urgent
 */
public record PriorityRange(int least, int greatest) {
  /** The priority in this range that is nearest to the given one. */
  public int clamp(int priority) {
    return Math.max(greatest, Math.min(least, priority));
  }
}
