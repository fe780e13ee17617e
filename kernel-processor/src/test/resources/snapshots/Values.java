class Values {
  private static final float[] GAINS = {0.5f, 2};

  record Range(float low, float high) {
    float clamp(float value) { return value < low ? low : value > high ? high : value; }
  }

  interface Filter { float apply(float value); }

  static <F extends Filter> float[] map(float[] values, F filter) {
    float[] mapped = new float[4];
    for (int k = 0; k < values.length; k++) mapped[k] = filter.apply(values[k]);
    return mapped;
  }

  @CudaKernel(checked = false)
  static void run(@Index int i, Range range, float[] in, float[] out) {
    Float4 v = Float4.load(in, 4 * i);
    float[] lanes = {v.x(), v.y(), v.z(), v.w()};
    float[][] sums = new float[2][2];
    for (float value : map(lanes, (Filter) x -> range.clamp(x * GAINS[i & 1]))) sums[1][0] += value;
    out[i] = sums[1][0] + sums[0][1];
  }
}
