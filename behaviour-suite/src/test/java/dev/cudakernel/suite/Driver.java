package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.NativeLibrary;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.LaunchAttribute;

/** The driver itself, as another library would call it. */
final class Driver {
  private Driver() {}

  static void call(String name, Object... arguments) {
    NativeLibrary driver =
        NativeLibrary.getInstance(com.sun.jna.Platform.isWindows() ? "nvcuda" : "libcuda.so.1");
    assertThat(driver.getFunction(name).invokeInt(arguments)).as(name).isZero();
  }

  static long allocate(Device device, long bytes) {
    long[] address = new long[1];
    call("cuCtxSetCurrent", device.defaultStream().contextHandle());
    call("cuMemAlloc_v2", address, bytes);
    return address[0];
  }

  /** An attribute of a graph's first node, which is a launch. */
  static LaunchAttribute attributeOf(CudaGraph graph, int id) {
    long[] node = new long[1];
    byte[] value = new byte[64];
    call("cuGraphGetRootNodes", graph.handle(), node, new long[] {1});
    call("cuGraphKernelNodeGetAttribute", node[0], id, value);
    return LaunchAttribute.of(id, value);
  }
}
