package dev.cudakernel.benchmarks;

import dev.cudakernel.runtime.Device;

/** Times what is built on tiles beside cuBLAS and PyTorch. All of it has its checks on. */
public final class TileWork {
  private TileWork() {}

  /**
   * Prints the tables. The system property {@code workload} keeps only the rows whose title has a
   * match of that pattern.
   */
  public static void main(String[] args) {
    Device device = Device.getDefault();
    if (!device.isGpu()) {
      System.err.println("This benchmark needs a GPU, but got " + device + ".");
      System.exit(1);
    }
    device.memoryPool().setReleaseThreshold(Long.MAX_VALUE);
    System.out.println(device.name());
    Contest contest = new Contest(null);
    ShapeRows shapes = new ShapeRows(contest);
    contest.table(shapes::ownKernels);
    contest.table(() -> shapes.halves(true));
    contest.table(() -> shapes.halves(false));
    contest.table(shapes::others);
    TransformerRows transformer = new TransformerRows(contest);
    contest.table(() -> contest.failures.attempt("attention", transformer::attention));
    contest.table(() -> contest.failures.attempt("prompts", transformer::prompts));
    if (!contest.failures.messages().isEmpty()) {
      contest.failures.messages().forEach(System.err::println);
      System.exit(1);
    }
  }
}
