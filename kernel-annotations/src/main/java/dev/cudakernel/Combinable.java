package dev.cudakernel;

/**
 * A record that a kernel with {@link Reduce#COMBINE} returns.
 *
 * <pre>{@code
 * record Best(float value, int index) implements Combinable<Best> {
 *   public Best combine(Best later) {
 *     return later.value > value ? later : this;
 *   }
 * }
 * }</pre>
 *
 * @param <R> the record itself
 */
public interface Combinable<R> {
  /**
   * Joins the result of some indices with that of the indices right after them. It must be
   * associative, and need not be commutative. It runs on the device, under the rules for a kernel's
   * helpers, and must not return null.
   *
   * @param later the result of the indices that follow this one's
   * @return the result of them all
   */
  R combine(R later);
}
