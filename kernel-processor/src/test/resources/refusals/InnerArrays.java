import dev.cudakernel.*;

class InnerArrays {
  record Number(@Length(2) int value) {} // length: 'value' needs an array
  record Empty(@Length(0) int[] values) {} // length: is 0, but must be from 1 to 65536
  record Square(@Length(2) int[][] rows) {} // length: cannot lay out a int[]
  record Names(@Length(2) String[] names) {} // length: cannot lay out a java.lang.String

  record Block(float scale, @Length(4) int[] levels) {}
  static class Holder { Block block; }
  @CudaKernel static void single(Block one) {} // parameter-type: with a int[] in it
  @CudaKernel static void held(Holder[] all) {} // parameter-type: with a int[] in it

  @CudaKernel static void both(Block[] all) {
    all[0].levels()[0] = 1; // inner-array: also stores a whole InnerArrays.Block
    all[1] = all[0];
  }

  @CudaKernel static void atomic(Block[] all) { Atomic.add(all[0].levels(), 0, 1); } // inner-array: passed to an intrinsic
  @CudaKernel static void longer(Block[] all) { all[0] = new Block(1, new int[5]); } // inner-array: has length 4, but this stores one of 5

  @CudaKernel static void later(Block[] all) {
    int[] levels = new int[4];
    all[0] = new Block(1, levels);
    levels[0] = 1; // inner-array: cannot be written afterwards
  }

  @CudaKernel static void reused(Block[] all) {
    int[] levels = new int[4];
    for (int i = 0; i < all.length; i++) {
      levels[0] = i; // inner-array: cannot be written afterwards
      all[i] = new Block(1, levels);
    }
  }

  @CudaKernel static void continued(Block[] all) {
    int[] levels = new int[4];
    for (int i = 0; i < all.length; i++) {
      levels[0] = i; // inner-array: cannot be written afterwards
      if (i % 2 == 0) {
        all[i] = new Block(1, levels);
        if (i < 8) continue;
        return;
      }
    }
  }

  static void storeAndClear(Block[] all, int[] stored, int[] cleared) {
    all[0] = new Block(1, stored);
    cleared[0] = 0;
  }

  @CudaKernel static void aliased(Block[] all) {
    int[] levels = new int[4];
    storeAndClear(all, levels, levels); // inner-array: cannot be written afterwards
  }

  @CudaKernel static void argument(Block[] all, int[] in, int[] out) {
    out[0] = 1;
    all[0] = new Block(1, in); // inner-array: 'in', which other threads may write
  }

  @CudaKernel static void shared(Block[] all) {
    int[] tile = Shared.ints(4);
    all[0] = new Block(1, tile); // inner-array: 'tile', which other threads may write
  }
}
