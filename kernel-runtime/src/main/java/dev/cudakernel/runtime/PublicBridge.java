package dev.cudakernel.runtime;

import dev.cudakernel.runtime.internal.launch.Bridge;
import dev.cudakernel.runtime.internal.order.DeviceContext;
import dev.cudakernel.runtime.internal.order.Event;
import dev.cudakernel.runtime.internal.order.View;
import dev.cudakernel.runtime.internal.order.WorkQueue;

/** The public types' side of the {@link Bridge}. */
final class PublicBridge extends Bridge {
  static {
    install(new PublicBridge());
  }

  private PublicBridge() {}

  @Override
  public View<?> view(Slice<?> slice) {
    return slice.view;
  }

  @Override
  public WorkQueue queue(CudaStream stream) {
    return stream.queue();
  }

  @Override
  public DeviceContext context(Device device) {
    return device.context();
  }

  @Override
  public Event event(CudaEvent event) {
    return event.event;
  }
}
