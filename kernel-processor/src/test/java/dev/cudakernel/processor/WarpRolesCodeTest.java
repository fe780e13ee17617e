package dev.cudakernel.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import dev.cudakernel.internal.KernelDescriptor;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What named barriers and moves of registers become, in entries that can fault and that cannot. */
class WarpRolesCodeTest {
  private static final String ROLES =
      """
      class K {
        static void roles(int[] out) {
          int t = threadIdx.x();
          if (t < 128) {
            Registers.decreaseTo(40);
            NamedBarrier.arrive(1, 384);
          } else {
            Registers.increaseTo(232);
            NamedBarrier.sync(1, 384);
            NamedBarrier.sync(1 + t / 128 * 2, 128);
            out[t] = t;
          }
        }
        @CudaKernel(blockDim = 384, minBlocks = 1, architecture = "sm_90a")
        static void run(int[] out) {
          out[threadIdx.x()] = 0;
          roles(out);
        }
      }
      """;

  private static String entry(String ptx, String name) {
    return ptx.substring(ptx.indexOf(".entry " + name + "(")).split("\n}\n\\s*(//|\\.)", -1)[0];
  }

  @Test
  void onlyAnEntryThatCanFaultWatchesItsWaits() {
    Compilation compilation =
        Compilations.assertClean(
            Compilations.compile(
                List.of(Compilations.nvrtcOption(), "-Acudakernel.report"), ROLES));
    String ptx = Compilations.resource(compilation, "K.run.ptx").orElseThrow();

    assertThat(entry(ptx, "K_run_fast"))
        .contains("bar.sync", "bar.arrive", "setmaxnreg.dec.sync.aligned.u32 40")
        .doesNotContain("atom.", "bar.red", "membar");
    assertThat(entry(ptx, "K_run_kernel"))
        .containsSubsequence("bar.red.popc", "setmaxnreg")
        .contains("atom.shared.cas")
        .doesNotContain("bar.arrive", "call");
    // The assembler ignores the instruction unless it can start each thread with all it may have.
    assertThat(Compilations.messages(compilation.notes()).toString()).contains("168 registers");
  }

  @Test
  void aKernelWithoutFaultsHasNoGuards() {
    Compilation compilation =
        Compilations.assertClean(
            Compilations.compile(ROLES.replace("minBlocks", "checked = false, minBlocks")));

    assertThat(Compilations.resource(compilation, "K.run.cu").orElseThrow())
        .contains("java::sync_named(1, 384)", "java::increase_registers<232>()")
        .doesNotContain("Fault");
  }

  @Test
  void aBarrierWhoseNumberComesFromMemoryNeedsSoundInput() {
    String source =
        """
        class K {
          @CudaKernel static void loaded(int[] a) { NamedBarrier.sync(a[0], 64); }
          @CudaKernel static void given(int[] a, int id) { NamedBarrier.sync(id, 64); a[1] = a[0]; }
        }
        """;
    Compilation compilation = Compilations.compile(source);

    assertThat(Compilations.descriptor(compilation, "K.loaded").traits())
        .contains(KernelDescriptor.Trait.NEEDS_SOUND_INPUT);
    assertThat(Compilations.descriptor(compilation, "K.given").traits())
        .doesNotContain(KernelDescriptor.Trait.NEEDS_SOUND_INPUT);
  }
}
