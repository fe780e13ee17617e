package dev.cudakernel.benchmarks;

import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchConfig;
import java.util.ArrayList;
import java.util.List;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** A workload's CUDA C twin, run through bare JCuda so that none of our runtime is in its time. */
final class TwinContender implements Contender {
  private final CUfunction function = new CUfunction();
  private final CUevent start = new CUevent();
  private final CUevent end = new CUevent();
  private final List<CUdeviceptr> buffers = new ArrayList<>();
  private final LaunchConfig config;
  private final Pointer parameters;
  private final int outputLength;

  TwinContender(CUmodule module, Workload.TwinLaunch launch, List<float[]> arrays) {
    JCudaDriver.cuModuleGetFunction(function, module, launch.function());
    JCudaDriver.cuEventCreate(start, 0);
    JCudaDriver.cuEventCreate(end, 0);
    List<Pointer> values = new ArrayList<>();
    for (float[] array : arrays) {
      CUdeviceptr buffer = new CUdeviceptr();
      JCudaDriver.cuMemAlloc(buffer, (long) Float.BYTES * array.length);
      JCudaDriver.cuMemcpyHtoD(buffer, Pointer.to(array), (long) Float.BYTES * array.length);
      buffers.add(buffer);
      values.add(Pointer.to(buffer));
    }
    for (Number scalar : launch.scalars()) {
      values.add(
          scalar instanceof Float real
              ? Pointer.to(new float[] {real})
              : Pointer.to(new int[] {scalar.intValue()}));
    }
    config = launch.config();
    parameters = Pointer.to(values.toArray(Pointer[]::new));
    outputLength = arrays.get(arrays.size() - 1).length;
  }

  @Override
  public double time(int launches) {
    Dim3 grid = config.gridDim();
    Dim3 block = config.blockDim();
    JCudaDriver.cuEventRecord(start, null);
    for (int i = 0; i < launches; i++) {
      JCudaDriver.cuLaunchKernel(
          function,
          (int) grid.x(),
          (int) grid.y(),
          (int) grid.z(),
          (int) block.x(),
          (int) block.y(),
          (int) block.z(),
          0,
          null,
          parameters,
          null);
    }
    JCudaDriver.cuEventRecord(end, null);
    JCudaDriver.cuEventSynchronize(end);
    float[] millis = new float[1];
    JCudaDriver.cuEventElapsedTime(millis, start, end);
    return millis[0];
  }

  @Override
  public float[] output() {
    float[] output = new float[outputLength];
    JCudaDriver.cuMemcpyDtoH(
        Pointer.to(output), buffers.get(buffers.size() - 1), (long) Float.BYTES * outputLength);
    return output;
  }

  @Override
  public void close() {
    buffers.forEach(JCudaDriver::cuMemFree);
    JCudaDriver.cuEventDestroy(start);
    JCudaDriver.cuEventDestroy(end);
  }
}
