package com.example;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;
import java.util.Arrays;

/** A kernel on records, in a named module. */
public final class Mirror {
  private Mirror() {}

  record Point(int x, int y) {}

  @CudaKernel
  static void flip(@Index int i, Point[] points) {
    points[i] = new Point(points[i].y, points[i].x);
  }

  /** Mirrors two points in the diagonal. */
  public static void main(String[] args) {
    Device device = Device.getDefault();
    try (DeviceSlice<Point[]> points =
        device.copyOf(new Point[] {new Point(1, 2), new Point(3, 4)})) {
      MirrorLauncher.flip(Range.of(points.length()), points);

      System.out.println(
          Arrays.toString(points.toArray()) + " in " + Mirror.class.getModule() + " on " + device);
    }
  }
}
