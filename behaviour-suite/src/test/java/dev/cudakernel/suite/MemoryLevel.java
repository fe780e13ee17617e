package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.runtime.Device;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The bytes that a process holds.
 *
 * @param pooled by the slices of the device's pool
 * @param onGpu on the GPU, by anything
 * @param resident in host memory, by anything; 0 where the system does not say
 */
record MemoryLevel(long pooled, long direct, long heap, long onGpu, long resident) {
  /** Takes the level once the collector and the runtime's threads have had their turn. */
  static MemoryLevel of(Device device) {
    for (int round = 0; round < 3; round++) {
      System.gc();
      Gate.pause();
    }
    device.memoryPool().trimTo(0);
    long resident = residentBytes();
    long direct =
        ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum();
    System.gc();
    long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    long onGpu = device.isGpu() ? device.properties().totalMemory() - device.freeMemory() : 0;
    return new MemoryLevel(device.memoryPool().usage().used(), direct, heap, onGpu, resident);
  }

  private static long residentBytes() {
    try {
      com.sun.jna.NativeLibrary.getProcess()
          .getFunction("malloc_trim")
          .invokeInt(new Object[] {0L});
      String status = Files.readString(Path.of("/proc/self/status"));
      return 1024 * Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    } catch (IOException | UnsatisfiedLinkError notGnuLinux) {
      return 0;
    }
  }

  /**
   * Waits until the level is back here, and describes it.
   *
   * @param slack what the JIT, threads' stacks and the driver's own caches may add
   */
  String awaitReturn(Device device, long slack) {
    MemoryLevel now = of(device);
    for (int attempt = 0; attempt < 10 && !now.isWithin(this, slack); attempt++) {
      now = of(device);
    }
    String change =
        "pool %+d B, direct %+d B, heap %+d KiB, GPU %+d KiB, resident %+d KiB"
            .formatted(
                now.pooled - pooled,
                now.direct - direct,
                (now.heap - heap) >> 10,
                (now.onGpu - onGpu) >> 10,
                (now.resident - resident) >> 10);
    assertThat(now.isWithin(this, slack)).as(change).isTrue();
    return change;
  }

  private boolean isWithin(MemoryLevel start, long slack) {
    return pooled <= start.pooled
        && direct <= start.direct
        && heap <= start.heap + (2 << 20)
        && onGpu <= start.onGpu + slack
        && resident <= start.resident + slack;
  }
}
