package dev.cudakernel.runtime.internal.api;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.TensorShape;
import dev.cudakernel.runtime.CudaStream;
import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.ShapedTensorSlice;
import dev.cudakernel.runtime.Slice;
import dev.cudakernel.runtime.TensorSlice;
import dev.cudakernel.runtime.internal.PerThread;
import dev.cudakernel.runtime.internal.backend.Value;
import dev.cudakernel.runtime.internal.launch.LaunchableKernel;
import dev.cudakernel.runtime.internal.launch.PendingLaunch;
import dev.cudakernel.runtime.internal.order.DeviceContext;
import dev.cudakernel.runtime.internal.order.View;
import dev.cudakernel.runtime.internal.order.WorkQueue;
import dev.cudakernel.runtime.spi.KernelCall;
import dev.cudakernel.runtime.spi.SliceRecord;
import java.lang.ref.Reference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Unwraps what a launcher passes, for a {@link PendingLaunch}. Each thread reuses one. */
public final class Call implements KernelCall {
  private static final PerThread<Call> CALLS = new PerThread<>(Call::new);

  private final PendingLaunch launch = new PendingLaunch();

  private Call() {}

  public static KernelCall begin(LaunchableKernel kernel) {
    Call call = CALLS.get();
    if (call.launch.isInUse()) {
      // The last call is still collecting arguments, or threw while it did.
      CALLS.forget();
      call = CALLS.get();
    }
    call.launch.begin(kernel);
    return call;
  }

  @Override
  public KernelCall put(boolean value) {
    return add(boolean.class, value ? 1 : 0);
  }

  @Override
  public KernelCall put(byte value) {
    return add(byte.class, value);
  }

  @Override
  public KernelCall put(short value) {
    return add(short.class, value);
  }

  @Override
  public KernelCall put(char value) {
    return add(char.class, value);
  }

  @Override
  public KernelCall put(int value) {
    return add(int.class, value);
  }

  @Override
  public KernelCall put(long value) {
    return add(long.class, value);
  }

  @Override
  public KernelCall put(float value) {
    return add(float.class, Float.floatToRawIntBits(value));
  }

  @Override
  public KernelCall put(double value) {
    return add(double.class, Double.doubleToRawLongBits(value));
  }

  @Override
  public KernelCall putSlice(@Nullable Slice<?> slice) {
    return add(slice == null ? null : Bridge.get().view(slice), 0);
  }

  @Override
  public KernelCall putArray(@Nullable Object array) {
    if (array == null) {
      return add(null, 0);
    }
    launch.addArray(array);
    return this;
  }

  @Override
  public KernelCall putValue(@Nullable Object value) {
    if (value instanceof SliceRecord parts) {
      parts.writeTo(this);
      return this;
    }
    if (value instanceof TensorSlice<?> tensor) {
      return add(
          Bridge.get().view(tensor.slice()),
          new TensorShape(
                  tensor.columns(), tensor.boxRows(), tensor.boxColumns(), tensor.swizzled())
              .bits());
    }
    if (value instanceof ShapedTensorSlice<?> tensor) {
      return putTensor(Bridge.get().view(tensor.slice()), tensor.box(), tensor.swizzled());
    }
    return add(value == null ? null : Value.of(value), 0);
  }

  private KernelCall putTensor(View<?> view, List<Integer> box, boolean swizzled) {
    int last = box.size() - 1;
    return add(
        view,
        new TensorShape(
                (int) view.region().length(last),
                last == 3 ? box.get(0) : 1,
                box.get(last - 2),
                box.get(last - 1),
                box.get(last),
                swizzled)
            .bits());
  }

  private KernelCall add(@Nullable Object value, long bits) {
    launch.addArgument(value, bits);
    return this;
  }

  @Override
  public void launch(LaunchConfig config) {
    try {
      KernelDescriptor descriptor = descriptor(config.stream());
      if (descriptor.indices() != 0) {
        throw new IllegalArgumentException(
            descriptor.name() + " is an index kernel. Pass a Range.");
      }
      WorkQueue queue = queue(config.stream());
      DeviceContext device = prepare(queue);
      launch.setGrid(
          config.gridDim(),
          config.blockDim(),
          (int) config.dynamicSharedBytes(),
          config.attributes(),
          device.backend());
      LaunchAttribute.ProgrammaticEvent trigger = triggerOf(config);
      if (trigger == null) {
        launch.submit(device, queue);
      } else {
        launch.submit(device, queue, trigger, Bridge.get().event(trigger.event()));
      }
    } finally {
      launch.end();
      Reference.reachabilityFence(config);
    }
  }

  @Override
  public void launch(Range range) {
    try {
      KernelDescriptor descriptor = descriptor(range.stream());
      if (range.dimensions() != descriptor.indices()) {
        throw new IllegalArgumentException(
            "Kernel "
                + descriptor.name()
                + " has "
                + descriptor.indices()
                + " @Index parameters, but was launched over "
                + range
                + ". Give the range one size for each.");
      }
      WorkQueue queue = queue(range.stream());
      DeviceContext device = prepare(queue);
      launch.setRange(range.size());
      launch.submit(device, queue);
    } finally {
      launch.end();
      Reference.reachabilityFence(range);
    }
  }

  /** A first launch reads its kernel here, so a GPU that it will need starts meanwhile. */
  private KernelDescriptor descriptor(@Nullable CudaStream stream) {
    if (stream == null && launch.isFirstAndOnNoDevice()) {
      Devices.startDefault();
    }
    return launch.code().descriptor();
  }

  private static LaunchAttribute.@Nullable ProgrammaticEvent triggerOf(LaunchConfig config) {
    List<LaunchAttribute> all = config.attributes();
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i) instanceof LaunchAttribute.ProgrammaticEvent trigger) {
        return trigger;
      }
    }
    return null;
  }

  private static @Nullable WorkQueue queue(@Nullable CudaStream stream) {
    if (stream == null) {
      return null;
    }
    WorkQueue queue = Bridge.get().queue(stream);
    queue.requireOpen();
    return queue;
  }

  /**
   * Checks the arguments, and loads the kernel on the device that they name, or else the default.
   */
  private DeviceContext prepare(@Nullable WorkQueue queue) {
    DeviceContext named = launch.checkArguments(queue);
    DeviceContext device = named == null ? Devices.byDefault() : named;
    launch.loadOn(device);
    return device;
  }
}
