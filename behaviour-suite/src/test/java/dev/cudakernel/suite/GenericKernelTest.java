package dev.cudakernel.suite;

import static dev.cudakernel.Gpu.syncThreads;
import static dev.cudakernel.Gpu.threadIdx;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.CudaSignature;
import dev.cudakernel.Index;
import dev.cudakernel.Local;
import dev.cudakernel.Shared;
import dev.cudakernel.runtime.IndexKernelFunction;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import dev.cudakernel.suite.Field.Fp;
import dev.cudakernel.suite.Field.Fp2;
import dev.cudakernel.suite.GenericKernelTestLauncher.MulFunction;
import dev.cudakernel.suite.GenericKernelTestLauncher.ProductArguments;
import dev.cudakernel.suite.GenericKernelTestLauncher.ProductFunction;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GenericKernelTest {
  private static final BigInteger P = unsigned(Fp.P);
  private static final int COUNT = Inputs.COUNT;

  @CudaSignature
  interface Binary<T> {
    void apply(@Index int i, T[] a, T[] b, T[] out);
  }

  @CudaKernel(
      signature = Binary.class,
      specialize = {Fp.class, Fp2.class})
  static <T extends Field<T>> void mul(@Index int i, T[] a, T[] b, T[] out) {
    out[i] = a[i].times(b[i]);
  }

  @CudaKernel(signature = Binary.class)
  static void add(@Index int i, Fp[] left, Fp[] right, Fp[] sum) {
    sum[i] = left[i].plus(right[i]);
  }

  @CudaKernel(
      blockDim = 8,
      specialize = {Fp.class, Fp2.class})
  static <T extends Field<T>> void product(T scale, T[] data) {
    T[] partial = Shared.like(data, 8);
    T[] own = Local.like(data, 2);
    int t = threadIdx.x();
    own[0] = data[2 * t];
    own[1] = data[2 * t + 1];
    partial[t] = own[0].times(own[1]);
    for (int step = 4; step > 0; step /= 2) {
      syncThreads();
      if (t < step) {
        partial[t] = partial[t].times(partial[t + step]);
      }
    }
    if (t == 0) {
      data[0] = partial[0].times(scale);
    }
  }

  private static BigInteger unsigned(long value) {
    return new BigInteger(Long.toUnsignedString(value));
  }

  private static Fp fp(BigInteger value) {
    return new Fp(value.mod(P).longValue());
  }

  private static BigInteger product(Fp a, Fp b) {
    return unsigned(a.value()).multiply(unsigned(b.value()));
  }

  private static Fp[] elements(int side) {
    return Arrays.stream(Inputs.longs(side))
        .mapToObj(n -> fp(BigInteger.valueOf(n)))
        .toArray(Fp[]::new);
  }

  private static <T> void launch(
      IndexKernelFunction<GenericKernelTest_BinarySignature<T>> kernel,
      Slice<T[]> a,
      Slice<T[]> b,
      Slice<T[]> out) {
    kernel.launch(Range.of(out.length()), new GenericKernelTest_BinaryArguments<>(a, b, out));
  }

  @Test
  void kernelsOfOneSignatureStandForEachOther() {
    Fp[] a = elements(0);
    Fp[] b = elements(1);
    Fp[] products = new Fp[COUNT];
    Fp[] sums = new Fp[COUNT];
    launch(MulFunction.FP, Slice.onHost(a), Slice.onHost(b), Slice.onHost(products));
    launch(
        new GenericKernelTestLauncher.AddFunction(),
        Slice.onHost(a),
        Slice.onHost(b),
        Slice.onHost(sums));
    for (int i = 0; i < COUNT; i++) {
      assertThat(products[i]).isEqualTo(fp(product(a[i], b[i])));
      assertThat(sums[i]).isEqualTo(fp(unsigned(a[i].value()).add(unsigned(b[i].value()))));
    }
  }

  @Test
  void theExtensionFieldAgreesWithBigInteger() {
    Fp[] x = elements(0);
    Fp[] y = elements(1);
    Fp2[] a = IntStream.range(0, COUNT).mapToObj(i -> new Fp2(x[i], y[i])).toArray(Fp2[]::new);
    Fp2[] b =
        IntStream.range(0, COUNT)
            .mapToObj(i -> new Fp2(y[COUNT - 1 - i], x[i * 7 % COUNT]))
            .toArray(Fp2[]::new);
    Fp2[] out = new Fp2[COUNT];
    launch(MulFunction.FP2, Slice.onHost(a), Slice.onHost(b), Slice.onHost(out));
    for (int i = 0; i < COUNT; i++) {
      BigInteger real =
          product(a[i].a(), b[i].a())
              .add(product(a[i].b(), b[i].b()).multiply(BigInteger.valueOf(7)));
      assertThat(out[i])
          .isEqualTo(
              new Fp2(fp(real), fp(product(a[i].a(), b[i].b()).add(product(a[i].b(), b[i].a())))));
    }
  }

  @Test
  void genericCodeGetsSharedAndLocalArraysFromAnExample() {
    Fp[] data = Arrays.copyOfRange(elements(0), COUNT - 16, COUNT);
    Fp expected = Arrays.stream(data).reduce(new Fp(5), (a, b) -> fp(product(a, b)));
    ProductFunction.FP.launch(
        LaunchConfig.of(1, 8), new ProductArguments<>(new Fp(5), Slice.onHost(data)));
    assertThat(data[0]).isEqualTo(expected);
    assertThat(ProductFunction.FP2.name()).isEqualTo("GenericKernelTest.product.Fp2");
  }
}
