package dev.cudakernel.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.testing.compile.Compilation;
import dev.cudakernel.Reduce;
import dev.cudakernel.internal.KernelDescriptor;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the processor makes of kernels that return a value. */
class ReducingCodeTest {
  private static final String KERNEL =
      """
      class K {
        @CudaKernel(reduce = Reduce.COMBINE) static R fold(@Index int i, int[] in) { return new R(in[i]); }
        // Loading a kernel tells whether it is stale.
        static { new KLauncher.FoldFunction().load(Device.cpu()); }
        @CudaKernel public static void run(int[] out) { out[0] = 1; }
      }
      """;

  private static String record(String combine) {
    return "record R(int n) implements Combinable<R> { public R combine(R later) { "
        + combine
        + " } }";
  }

  private static Compilation compile(String combine) {
    return Compilations.assertClean(Compilations.compile(KERNEL, record(combine)));
  }

  @Test
  void aDotProductLoadsEightVectorsAStepAndHasNoCheck() {
    Compilation compilation =
        Compilations.compileWithNvrtc(
            """
            class K {
              @CudaKernel(reduce = Reduce.SUM)
              static long dot(@Index int i, int[] a, int[] b) { return (long) a[i] * b[i]; }
            }
            """);
    KernelDescriptor kernel = Compilations.descriptor(compilation, "K.dot");
    assertThat(kernel.reduction())
        .isEqualTo(new KernelDescriptor.Reduction(Reduce.SUM, "K_dot_total"));
    assertThat(kernel.parameters())
        .last()
        .isEqualTo(new KernelDescriptor.Parameter("result", "long[]", false, true, true));
    assertThat(kernel.entries().get(0).faultless()).isTrue();
    String ptx = Compilations.resource(compilation, "K.dot.ptx").orElseThrow();
    assertThat(ptx).contains(".entry K_dot_total(").doesNotContain(".local");
    String fast =
        ptx.substring(ptx.indexOf(".entry K_dot_fast("), ptx.indexOf(".entry K_dot_kernel("));
    assertThat(fast.lines().filter(line -> line.matches(".*ld\\.global.*\\.v4\\..*"))).hasSize(8);
  }

  @Test
  void onlyACombineThatCouldRunAwayIsGuardedAgainstFaults() {
    Compilation plain = compile("return new R(n + later.n);");
    assertThat(Compilations.descriptor(plain, "K.fold").needsSoundInput()).isFalse();
    assertThat(Compilations.resource(plain, "K.fold.cu").orElseThrow())
        .doesNotContain("stop_if_faulted");

    Compilation looping = compile("int a = n; while (a != later.n) a += 2; return new R(a);");
    assertThat(Compilations.descriptor(looping, "K.fold").needsSoundInput()).isTrue();
    assertThat(Compilations.resource(looping, "K.fold.cu").orElseThrow())
        .contains("stop_if_faulted(fault)");
  }

  @Test
  void noEntryIsFaultlessIfCombineMayFault() {
    assertThat(Compilations.descriptor(compile("return new R(n / later.n);"), "K.fold").entries())
        .hasSizeGreaterThan(1)
        .noneMatch(KernelDescriptor.Entry::faultless);
  }

  @Test
  void combineMayComeFromAClassFileAndIsPartOfTheFingerprint(@TempDir Path folder)
      throws Throwable {
    Project project = new Project(folder);
    assertThat(project.compile("-proc:none", record("return new R(n + later.n);"))).isEmpty();
    assertThat(project.build(KERNEL).resource("K.fold.cu")).contains("java::add(");
    assertThat(project.run()).isEqualTo(1);

    assertThat(project.compile("-proc:none", record("return new R(n ^ later.n);"))).isEmpty();
    assertThatThrownBy(project::run)
        .rootCause()
        .hasMessageContainingAll("K.fold is stale", "demo/R");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-Acudakernel.optimize=true",
        "-Acudakernel.optimize=false",
        "-Acudakernel.checked=false"
      })
  void awkwardKernelsCompile(String option) {
    String source =
        """
        class K {
          enum Level { LOW, HIGH }
          interface First<T extends First<T>> extends Combinable<T> {
            default T combine(T later) { assert later != null; return later; }
          }
          record Inner(Level level, boolean flag) {}
          record Outer(Inner inner, byte tag) implements First<Outer> {}
          record Three(byte a, byte b, byte c) implements Combinable<Three> {
            public Three combine(Three later) { throw new UnsupportedOperationException(); }
          }
          static class Cell { float mass; }

          @CudaKernel(reduce = Reduce.COMBINE)
          static Outer nested(@Index int i, Level[] in) { return new Outer(new Inner(in[i], i > 0), (byte) 1); }
          @CudaKernel(reduce = Reduce.COMBINE)
          static Three never(@Index int i) { throw new IllegalStateException(); }
          @CudaKernel(reduce = Reduce.MIN)
          static int names(@Index int tree, int[] result, int min, int[] partials, int width) {
            return result[tree] + min + partials[0] + partials[1] + width;
          }
          @CudaKernel(reduce = Reduce.SUM, maxDepth = 3, minBlocks = 2)
          static long recursive(@Index int i) { return i == 0 ? 0 : 1 + recursive(i / 2); }
          @CudaKernel(reduce = Reduce.MAX, fastMath = true)
          static float objects(@Index int i, Cell[] cells, int[] counts) {
            Atomic.add(counts, 0, 1);
            return cells[i].mass *= 2;
          }
        }
        """;
    Compilation compilation =
        Compilations.assertClean(
            Compilations.compile(List.of(option, Compilations.nvrtcOption()), source));
    for (String name : List.of("nested", "never", "names", "recursive", "objects")) {
      assertThat(Compilations.resource(compilation, "K." + name + ".ptx").orElseThrow())
          .contains(".entry K_" + name + "_total(");
    }
  }
}
