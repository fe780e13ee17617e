package programs;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Shared;
import dev.cudakernel.algorithms.Fold;
import dev.cudakernel.algorithms.FoldKernel;
import dev.cudakernel.algorithms.FoldPass;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import java.util.List;
import java.util.stream.IntStream;

public class UsesFoldPass {
  /** This many elements take more than one block, and so every kind of pass. */
  private static final int LENGTH = 5000;

  record Span(float least, float most) {
    Span join(Span other) {
      return new Span(Math.min(least, other.least), Math.max(most, other.most));
    }
  }

  interface Monoid<T> {
    T zero();

    T plus(T other);
  }

  record Count(long value) implements Monoid<Count> {
    @Override
    public Count zero() {
      return new Count(0);
    }

    @Override
    public Count plus(Count other) {
      return new Count(value + other.value);
    }
  }

  @CudaKernel(signature = FoldKernel.class, blockDim = FoldPass.THREADS)
  static void join(Span[] in, Span[] partial, Span[] out, FoldPass pass) {
    Span[] scratch = Shared.like(in, FoldPass.SCRATCH);
    Span none = new Span(Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY);
    pass.runCommutative(in, partial, out, scratch, none, Span::join);
  }

  @CudaKernel(signature = FoldKernel.class, blockDim = FoldPass.THREADS, specialize = Count.class)
  static <T extends Monoid<T>> void add(T[] in, T[] partial, T[] out, FoldPass pass) {
    T[] scratch = Shared.like(in, FoldPass.SCRATCH);
    pass.run(in, partial, out, scratch, in[0].zero(), (p, q) -> p.plus(q));
  }

  public static void main(String[] args) {
    Device device = Device.getDefault();
    Span[] points =
        IntStream.range(-7, LENGTH - 7).mapToObj(i -> new Span(i, i)).toArray(Span[]::new);
    Count[] numbers = IntStream.rangeClosed(1, LENGTH).mapToObj(Count::new).toArray(Count[]::new);
    try (CudaStream stream = device.createStream();
        DeviceSlice<Span[]> spans = device.copyOf(points);
        DeviceSlice<Span[]> span = device.allocate(Span[].class, 1);
        DeviceSlice<Count[]> counts = device.copyOf(numbers);
        DeviceSlice<Count[]> scanned = device.allocate(Count[].class, LENGTH)) {
      Fold.of(Span[].class, new UsesFoldPassLauncher.JoinFunction()).reduce(spans, span, stream);
      Fold.of(Count[].class, UsesFoldPassLauncher.AddFunction.COUNT)
          .inclusiveScan(counts, scanned, stream);
      Count[] sums = scanned.toArray();
      System.out.println("span " + span.toArray()[0]);
      System.out.println("counts " + List.of(sums[0].value, sums[99].value, sums[LENGTH - 1].value));
    }
  }
}
