package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.CudaModule;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.RawKernel;
import dev.cudakernel.runtime.RawKernelArguments;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RawLaunchTest extends OnDevice {
  private static final String SOURCE =
      """
      struct Step { char times; double plus; };
      extern "C" __global__ void poke(int index, int* out) { out[index] = VALUE; }
      __global__ void mix(const float* in, float* out, Step step, short s, bool b, long long l, float f) {
        out[threadIdx.x] = in[threadIdx.x] * step.times + step.plus + s + b + l + f;
      }
      """;

  private static final String PTX =
      """
      .version 6.0
      .target sm_70
      .address_size 64
      // .entry commented(.param .u32 a)
      .visible .entry store(.param .u64 out, .param .u32 value) {
        .reg .u64 %out;
        .reg .u32 %value;
        ld.param.u64 %out, [out];
        ld.param.u32 %value, [value];
        st.u32 [%out], %value;
      }
      """;

  private static final LaunchConfig ONE = LaunchConfig.of(1, 1);

  record Step(byte times, double plus) {}

  private CudaModule ptx() {
    assumeTrue(device.isGpu(), "needs a GPU");
    return own(device.loadPtx(PTX));
  }

  private CudaModule cuda() throws NvrtcException {
    assumeTrue(
        device.isGpu() && Nvrtc.find(getClass().getClassLoader()).isPresent(),
        "needs a GPU and NVRTC");
    return own(device.loadCuda(SOURCE, "-DVALUE=42"));
  }

  @Test
  void typedArgumentsHaveARawFormThatLaunchesAgain() {
    DeviceSlice<int[]> out = ints(0, 0);
    RawKernelArguments raw = RawKernelArguments.from(new BasicsLauncher.PokeArguments(1, out));
    new BasicsLauncher.PokeFunction().launch(ONE, raw.typed());

    assertThat(raw.values()).containsExactly(1, out);
    assertThat(out.toArray()).containsExactly(0, 1);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                new BasicsLauncher.PokeFunction()
                    .launch(ONE, RawKernelArguments.of(1L, out).typed()))
        .withMessageContaining("must be a int");
  }

  @Test
  void whatIsNoArgumentIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RawKernelArguments.of(1, null))
        .withMessageContaining("Argument 1 is null");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RawKernelArguments.of("text"))
        .withMessageContaining("String");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RawKernelArguments.of(1).withReadOnly(0))
        .withMessageContaining("no slice");
  }

  @Test
  void ptxIsLoadedAndLaunched() {
    CudaModule module = ptx();
    RawKernel store = module.kernel("store");
    int[] out = new int[1];
    store.launch(ONE, RawKernelArguments.of(out, 7));

    assertThat(out).containsExactly(7);
    assertThat(module.kernelNames()).containsExactly("store");
    assertThat(List.of(store.registers(), store.occupancy(128, 0))).allMatch(count -> count > 0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> module.kernel("load"))
        .withMessageContaining("[store]");
  }

  @Test
  void cudaCTakesEveryKindOfArgument() throws NvrtcException {
    CudaModule module = cuda();
    DeviceSlice<float[]> in = own(device.copyOf(new float[] {1, 2}));
    DeviceSlice<float[]> out = own(device.allocate(float[].class, 2));
    DeviceSlice<int[]> poked = ints(0, 0);
    module
        .kernel("mix")
        .launch(
            LaunchConfig.of(1, 2).on(first),
            RawKernelArguments.of(in, out, new Step((byte) 3, 0.5), (short) 10, true, 100L, 1000f)
                .withReadOnly(0));
    module
        .kernel("poke")
        .launch(ONE, RawKernelArguments.from(new BasicsLauncher.PokeArguments(1, poked)));

    assertThat(out.toArray()).containsExactly(1114.5f, 1117.5f);
    assertThat(poked.toArray()).containsExactly(0, 42);
  }

  @Test
  void argumentsAreCheckedAgainstThePrototype() {
    RawKernel store = ptx().kernel("store");
    DeviceSlice<int[]> out = ints(0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.launch(ONE, RawKernelArguments.of(out)))
        .withMessageContaining("takes 2 arguments");
    for (Object wrong : List.of(1L, 1f, out)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> store.launch(ONE, RawKernelArguments.of(out, wrong)))
          .withMessageContaining("Argument 1 of kernel store must be a 4-byte integer");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.launch(LaunchConfig.of(1, 2048), RawKernelArguments.of(out, 1)))
        .withMessageContaining("limit is 1024");
  }

  @Test
  void aClosedModuleServesItsLaunchesAndGraphs() {
    CudaModule module = ptx();
    RawKernel store = module.kernel("store");
    DeviceSlice<int[]> out = ints(0, 0);
    CudaGraph graph =
        own(
            first.capture(
                () -> store.launch(ONE.on(first), RawKernelArguments.of(out.slice(1, 2), 6))));
    Gate gate = Gate.on(first);
    store.launch(ONE.on(first), RawKernelArguments.of(out, 5));
    module.close();
    gate.open();
    first.synchronize();
    Gate.pause();
    graph.launch();

    assertThat(out.toArray()).containsExactly(5, 6);
    assertThatIllegalStateException()
        .isThrownBy(() -> store.launch(ONE, RawKernelArguments.of(out, 1)))
        .withMessageContaining("module is closed");
    assertThatIllegalStateException().isThrownBy(store::registers);
  }

  @Test
  @Tag("driver-errors")
  void badCodeIsRefusedWithTheCompilersLog() throws NvrtcException {
    cuda();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.loadCuda(SOURCE))
        .withMessageContainingAll("module.cu(2)", "VALUE");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.loadPtx(PTX.replace("st.u32", "sing.u32")))
        .withMessageContaining("line 10");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.loadPtx(SOURCE))
        .withMessageContaining("loadCuda");
  }

  @Test
  void theCpuDeviceRefusesByName() {
    assertThatThrownBy(() -> Device.cpu().loadPtx(PTX))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("Loading PTX");
    assertThatThrownBy(() -> Device.cpu().loadCuda(SOURCE))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("Loading CUDA C");
  }
}
