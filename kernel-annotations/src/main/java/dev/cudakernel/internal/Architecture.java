package dev.cudakernel.internal;

import java.util.Optional;

/**
 * The GPUs that some code runs on.
 *
 * @param number as in sm_80; 0 for any GPU
 * @param exact whether later GPUs are ruled out too, as in sm_90a
 */
public record Architecture(int number, boolean exact) {
  public static final Architecture ANY = new Architecture(0, false);

  /** Empty unless it is a name such as sm_80 or sm_90a, or is empty itself. */
  public static Optional<Architecture> parse(String name) {
    if (name.isEmpty()) {
      return Optional.of(ANY);
    }
    return name.matches("sm_[1-9]\\d{1,2}a?")
        ? Optional.of(
            new Architecture(Integer.parseInt(name.replaceAll("\\D", "")), name.endsWith("a")))
        : Optional.empty();
  }

  public boolean includes(int gpu) {
    return exact ? gpu == number : gpu >= number;
  }

  public boolean offers(Architecture needed) {
    return needed.includes(number) && (exact || !needed.exact);
  }

  /** What NVRTC calls the target for a GPU that it includes. */
  public String target(int gpu) {
    return gpu + (exact ? "a" : "");
  }

  @Override
  public String toString() {
    return number == 0 ? "" : "sm_" + target(number);
  }
}
