package dev.cudakernel.runtime.internal.launch;

import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.LoadedKernel;
import dev.cudakernel.runtime.internal.order.DeviceContext;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A kernel's code and its loaded forms, each fetched at its first use. */
public final class LaunchableKernel {
  private final Supplier<KernelCode> reader;
  private final Map<DeviceContext, LoadedKernel> loaded = new ConcurrentHashMap<>();
  private volatile @Nullable KernelCode code;

  public LaunchableKernel(Supplier<KernelCode> reader) {
    this.reader = reader;
  }

  public KernelCode code() {
    KernelCode known = code;
    if (known == null) {
      known = reader.get();
      code = known;
    }
    return known;
  }

  public LoadedKernel on(DeviceContext device) {
    LoadedKernel known = loaded.get(device);
    return known != null ? known : loaded.computeIfAbsent(device, d -> d.load(code()));
  }
}
