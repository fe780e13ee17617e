package dev.cudakernel.benchmarks;

import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Slice;
import java.util.List;

/** A workload's Java kernel, on the default device. */
final class JavaContender implements Contender {
  private final Device device = Device.getDefault();
  private final Workload workload;
  private final boolean checked;
  private final List<DeviceSlice<float[]>> slices;

  JavaContender(Workload workload, boolean checked, List<float[]> arrays) {
    this.workload = workload;
    this.checked = checked;
    this.slices = arrays.stream().map(device::copyOf).toList();
  }

  @Override
  public double time(int launches) {
    try (CudaEvent start = device.createEvent();
        CudaEvent end = device.createEvent()) {
      start.record();
      for (int i = 0; i < launches; i++) {
        workload.launchJava(checked, slices);
      }
      end.record();
      return start.elapsedTime(end).toNanos() / 1e6;
    }
  }

  @Override
  public float[] output() {
    return slices.get(slices.size() - 1).toArray();
  }

  @Override
  public void close() {
    slices.forEach(Slice::close);
  }
}
