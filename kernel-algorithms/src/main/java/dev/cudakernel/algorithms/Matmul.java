package dev.cudakernel.algorithms;

import dev.cudakernel.BFloat16;
import dev.cudakernel.Half;
import dev.cudakernel.Wgmma;
import dev.cudakernel.internal.TileTarget;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.KernelFunction;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import dev.cudakernel.runtime.TensorSlice;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The matrix product C = A × B, of any size. A call enqueues its work and returns.
 *
 * <pre>{@code
 * Matmul.HALVES.of(x, weights).transposeB().into(y, stream);
 * }</pre>
 *
 * <p>{@link #of} and {@link #ofBatches} take arrays of arrays, and have all the forms. {@code
 * multiply} takes flat arrays that are stored row by row, gives floats, and can have an epilogue of
 * your own. 16-bit floats go through the tensor cores and are summed as floats, which needs sm_80.
 *
 * @param <A> the array type of A and B
 */
public final class Matmul<A> {
  /**
   * The product of floats. With {@code multiply}, each element is a chain of {@code Math.fma}, and
   * so the same on every device.
   */
  public static final Matmul<float[]> FLOATS =
      ofFloats(new PlainProductsLauncher.FloatsFunction()).with(ProductEngines.FLOATS);

  /** The product of doubles, by {@link #of} and {@link #ofBatches} alone. */
  public static final Matmul<double[]> DOUBLES =
      new Matmul<>(Format.DOUBLE, call -> {}, ProductEngines.DOUBLES);

  /** The product of {@link Half}. */
  public static final Matmul<Half[]> HALVES =
      ofHalves(new PlainProductsLauncher.HalvesFunction())
          .onHopper(new PlainProductsLauncher.HopperHalvesFunction())
          .with(ProductEngines.HALVES);

  /** The product of {@link BFloat16}. */
  public static final Matmul<BFloat16[]> BFLOATS =
      ofBFloats(new PlainProductsLauncher.BfloatsFunction())
          .onHopper(new PlainProductsLauncher.HopperBFloatsFunction())
          .with(ProductEngines.BFLOATS);

  /** The longest side of a matrix. It leaves room for a tile's worth of indices past the end. */
  static final int MAX_SIDE = Integer.MAX_VALUE - 2048;

  private record Call(
      Slice<?> a,
      Slice<?> b,
      Slice<float[]> c,
      Slice<float[]> parameters,
      Product product,
      CudaStream stream) {
    int multiprocessors() {
      return stream.device().properties().multiprocessors();
    }

    LaunchConfig config(int blocks, int threads, int sharedBytes) {
      return LaunchConfig.builder()
          .gridDim(blocks)
          .blockDim(threads)
          .dynamicSharedBytes(sharedBytes)
          .stream(stream)
          .build();
    }
  }

  private enum Format {
    FLOAT,
    DOUBLE,
    HALF,
    BFLOAT
  }

  private final Format format;
  private final Consumer<Call> launcher;

  /** Null in a product by a user's kernel. */
  private final @Nullable ProductEngine<A> engine;

  private Matmul(Format format, Consumer<Call> launcher) {
    this(format, launcher, null);
  }

  private Matmul(Format format, Consumer<Call> launcher, @Nullable ProductEngine<A> engine) {
    this.format = format;
    this.launcher = launcher;
    this.engine = engine;
  }

  private Matmul<A> with(ProductEngine<A> forms) {
    return new Matmul<>(format, launcher, forms);
  }

  /** The product of two matrices, which may be views with gaps. */
  public MatrixProduct<A[], float[][]> of(Slice<A[]> a, Slice<A[]> b) {
    return new MatrixProduct<>(requireEngine(), a, b);
  }

  /** The product of each matrix of A with that of B. A batch of one matrix serves for all. */
  public MatrixProduct<A[][], float[][][]> ofBatches(Slice<A[][]> a, Slice<A[][]> b) {
    return new MatrixProduct<>(requireEngine(), a, b);
  }

  private ProductEngine<A> requireEngine() {
    if (engine == null) {
      throw new IllegalStateException(
          "A product by a kernel of your own takes only flat arrays. Call multiply, or write the"
              + " kernel with tiles.");
    }
    return engine;
  }

  /** A product by a kernel of your own, which calls {@link Product#ofFloats} with its epilogue. */
  public static Matmul<float[]> ofFloats(KernelFunction<Product_FloatsSignature> kernel) {
    return new Matmul<>(
        Format.FLOAT,
        call ->
            kernel.launch(
                call.config(
                    FloatTiles.blocks(call.product, call.multiprocessors()), FloatTiles.THREADS, 0),
                new Product_FloatsArguments(
                    call.a.reinterpret(float[].class),
                    call.b.reinterpret(float[].class),
                    call.c,
                    call.parameters,
                    call.product)));
  }

  /** A product by a kernel of your own, which calls {@code Product.ofHalves}. */
  public static Matmul<Half[]> ofHalves(KernelFunction<Product_PortableSignature> kernel) {
    return portable(Format.HALF, kernel);
  }

  /** A product by a kernel of your own, which calls {@code Product.ofBFloats}. */
  public static Matmul<BFloat16[]> ofBFloats(KernelFunction<Product_PortableSignature> kernel) {
    return portable(Format.BFLOAT, kernel);
  }

  private static <A> Matmul<A> portable(
      Format format, KernelFunction<Product_PortableSignature> kernel) {
    return new Matmul<>(
        format,
        call ->
            kernel.launch(
                call.config(
                    call.product.tiles(WarpTiles.SIDE, WarpTiles.SIDE),
                    WarpTiles.THREADS,
                    WarpTiles.SHARED * Short.BYTES),
                new Product_PortableArguments(
                    call.a.reinterpret(short[].class),
                    call.b.reinterpret(short[].class),
                    call.c,
                    call.parameters,
                    call.product)));
  }

  /**
   * This product of 16-bit floats, but by another kernel where the rows are aligned and the device
   * is sm_90 or the CPU.
   */
  public Matmul<A> onHopper(KernelFunction<Product_HopperSignature> kernel) {
    if (format == Format.FLOAT || format == Format.DOUBLE) {
      throw new IllegalStateException(
          "A product of floats or doubles has no kernel for Hopper. Use it as it is.");
    }
    return new Matmul<>(
        format,
        call -> {
          int architecture = call.stream.device().properties().architecture();
          Product product = call.product;
          if (!product.aligned() || product.k() == 0 || !TileTarget.runsHopperCode(architecture)) {
            launcher.accept(call);
            return;
          }
          int blocks =
              Math.min(product.tiles(GroupTiles.HEIGHT, GroupTiles.WIDTH), call.multiprocessors());
          kernel.launch(
              call.config(
                  blocks,
                  GroupTiles.THREADS,
                  GroupTiles.SHARED * Short.BYTES + GroupTiles.BARRIERS * Long.BYTES),
              new Product_HopperArguments(
                  new TensorSlice<>(
                      call.a.reinterpret(short[].class),
                      product.k(),
                      GroupTiles.HEIGHT,
                      Wgmma.BOX,
                      true),
                  new TensorSlice<>(
                      call.b.reinterpret(short[].class), product.n(), Wgmma.BOX, Wgmma.BOX, true),
                  call.c,
                  call.parameters,
                  product));
        });
  }

  /** Multiplies A of m × k by B of k × n, into C of m × n, which must be apart from both. */
  public void multiply(
      Slice<A> a, Slice<A> b, Slice<float[]> c, int m, int n, int k, CudaStream stream) {
    multiply(a, b, c, m, n, k, c.slice(0, 0), stream);
  }

  /**
   * Multiplies A of m × k by B of k × n into C, and passes an array to the epilogue of a kernel of
   * your own.
   */
  public void multiply(
      Slice<A> a,
      Slice<A> b,
      Slice<float[]> c,
      int m,
      int n,
      int k,
      Slice<float[]> parameters,
      CudaStream stream) {
    if (format == Format.DOUBLE) {
      throw new IllegalStateException(
          "A product of doubles gives no floats. Reshape the slices, and call of(a, b).into(c).");
    }
    if (IntStream.of(m, n, k).anyMatch(side -> side < 0 || side > MAX_SIDE)) {
      throw new IllegalArgumentException(
          "m, n and k are "
              + m
              + ", "
              + n
              + " and "
              + k
              + ". Each must be from 0 to "
              + MAX_SIDE
              + ".");
    }
    Sizes.require("a", a, (long) m * k);
    Sizes.require("b", b, (long) k * n);
    Sizes.require("c", c, (long) m * n);
    Sizes.requireApart("c", c, a);
    Sizes.requireApart("c", c, b);
    int piece = 16 / (format == Format.FLOAT ? Float.BYTES : Short.BYTES);
    boolean aligned =
        k % piece == 0
            && n % piece == 0
            && Stream.of(a, b, c).allMatch(slice -> slice.isAligned(16));
    if (Sizes.of(c) > 0) {
      launcher.accept(
          new Call(
              a, b, c, parameters, new Product(m, n, k, aligned, format == Format.BFLOAT), stream));
    }
  }
}
