class Argmax {
  record Best(float value, int index) implements Combinable<Best> {
    public Best combine(Best later) {
      return later.value > value ? later : this;
    }
  }

  @CudaKernel(reduce = Reduce.COMBINE)
  static Best run(@Index int i, float[] in) {
    return new Best(in[i], i);
  }
}
