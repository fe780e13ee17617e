class Reductions {
  record Plain(int n) {}
  record Count(int n) implements Combinable<Count> { public Count combine(Count later) { return later; } }
  record Other(int n) implements Combinable<Count> { public Count combine(Count later) { return later; } }
  record Box<T>(int n) implements Combinable<Box<T>> { public Box<T> combine(Box<T> later) { return later; } }
  record Row(@Length(2) int[] cells) implements Combinable<Row> { public Row combine(Row later) { return later; } }
  private record Hidden(int n) implements Combinable<Hidden> { public Hidden combine(Hidden later) { return later; } }
  record Four(long a, long b, long c, long d) {}
  record Sixteen(Four a, Four b, Four c, Four d) {}
  record Large(Sixteen a, Sixteen b, Sixteen c, Sixteen d, int e) implements Combinable<Large> { public Large combine(Large later) { return later; } }
  @CudaSignature interface Unary { void apply(@Index int i, int[] data); }

  @CudaKernel static int unsaid(@Index int i) { return i; } // non-void-kernel: returns int
  @CudaKernel(reduce = Reduce.SUM) static void nothing(@Index int i) {} // reduce-kernel: but is void
  @CudaKernel(reduce = Reduce.SUM) static int grid(int[] in) { return 1; } // reduce-kernel: no @Index
  @CudaKernel(reduce = Reduce.SUM, signature = Unary.class) static int shared(@Index int i, int[] data) { return i; } // reduce-kernel: a signature
  @CudaKernel(reduce = Reduce.AND) static float floatBits(@Index int i) { return i; } // reduce-type: float, which has no such operation
  @CudaKernel(reduce = Reduce.SUM) static boolean truths(@Index int i) { return true; } // reduce-type: boolean, which has no such operation
  @CudaKernel(reduce = Reduce.MAX) static byte narrow(@Index int i) { return 1; } // reduce-type: computes in int
  @CudaKernel(reduce = Reduce.SUM) static Integer boxed(@Index int i) { return i; } // reduce-type: java.lang.Integer
  @CudaKernel(reduce = Reduce.SUM) static int[] array(@Index int i, int[] in) { return in; } // reduce-type: int[]
  @CudaKernel(reduce = Reduce.COMBINE) static int number(@Index int i) { return i; } // reduce-type: no record
  @CudaKernel(reduce = Reduce.COMBINE) static Plain plain(@Index int i) { return new Plain(i); } // reduce-type: does not implement Combinable<Plain>
  @CudaKernel(reduce = Reduce.COMBINE) static Other other(@Index int i) { return new Other(i); } // reduce-type: does not implement Combinable<Other>
  @CudaKernel(reduce = Reduce.COMBINE) static Box<String> box(@Index int i) { return new Box<>(i); } // reduce-type: is generic
  @CudaKernel(reduce = Reduce.COMBINE) static Row row(@Index int i, Row[] in) { return in[i]; } // reduce-type: holds a int[]
  @CudaKernel(reduce = Reduce.COMBINE) static Hidden hidden(@Index int i) { return new Hidden(i); } // private-kernel: Hidden
  @CudaKernel(reduce = Reduce.COMBINE) static Large large(@Index int i, Large[] in) { return in[i]; } // reduce-type: more than 512 bytes
  @CudaKernel(reduce = Reduce.COMBINE, specialize = {Count.class, Plain.class}) static <T> T any(@Index int i, T[] in) { return in[i]; } // reduce-type: Combinable<Plain>
  @CudaKernel(reduce = Reduce.SUM) static int sum(@Index int i, int[] in) { return in[i]; } // reduce-name: 'sumInto'
  @CudaKernel static void sumInto(@Index int i, int[] in, int[] out) {}

  record Counted(int n) implements Combinable<Counted> {
    static int[] CALLS = new int[1];
    public Counted combine(Counted later) {
      CALLS[0]++; // mutable-static: CALLS
      return later;
    }
  }
  @CudaKernel(reduce = Reduce.COMBINE) static Counted counted(@Index int i) { return new Counted(i); }

  record Waiting(int n) implements Combinable<Waiting> {
    public Waiting combine(Waiting later) {
      syncThreads(); // grid-only: syncThreads
      return later;
    }
  }
  @CudaKernel(reduce = Reduce.COMBINE) static Waiting waiting(@Index int i) { return new Waiting(i); }

  static void callersAddNoErrors(Range range) {
    float bits = ReductionsLauncher.floatBits(range);
    Plain plain = ReductionsLauncher.plain(range);
    int sum = ReductionsLauncher.sum(range, new int[1]);
  }
}
