package dev.cudakernel.runtime.internal.cuda.stream;

import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CUDA_ERROR_CONTEXT_IS_DESTROYED;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CUDA_ERROR_INVALID_CONTEXT;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CUDA_ERROR_INVALID_HANDLE;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.KernelDescriptor.Parameter;
import dev.cudakernel.internal.TensorShape;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.internal.backend.EntryChoice;
import dev.cudakernel.runtime.internal.backend.Launch;
import dev.cudakernel.runtime.internal.backend.Value;
import dev.cudakernel.runtime.internal.cuda.driver.Context;
import dev.cudakernel.runtime.internal.cuda.driver.NativeBuffers;
import dev.cudakernel.runtime.internal.cuda.module.KernelModule;
import dev.cudakernel.runtime.internal.memory.Axes;
import dev.cudakernel.runtime.internal.memory.Region;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One stream's native {@code CUlaunchConfig} and kernel parameters, rewritten for each launch.
 * docs/formats.md gives the order of the parameters.
 */
final class LaunchBuffer {
  private static final int GRID = 0;
  private static final int BLOCK = 12;
  private static final int SHARED_BYTES = 24;
  private static final int STREAM = 32;
  private static final int ATTRIBUTES = 40;
  private static final int ATTRIBUTE_COUNT = 48;
  private static final int CONFIG_BYTES = 56;

  /**
   * Each {@code CUlaunchAttribute} is an id, and at byte 8 a value. They follow the configuration.
   */
  private static final int ATTRIBUTE_BYTES = 72;

  /** One of each kind. */
  private static final int MAX_ATTRIBUTES = 11;

  /** Arguments and static fields are limited to 500 words, and a few more are our own. */
  private static final int MAX_PARAMETERS = 2 * 255 + 8;

  private static final int POINTERS = CONFIG_BYTES + MAX_ATTRIBUTES * ATTRIBUTE_BYTES;
  private static final int VALUES = POINTERS + 8 * MAX_PARAMETERS;

  /** CUDA's limit on all parameters together, with room to give each eight bytes. */
  private static final int VALUE_BYTES = 4096 + 8 * MAX_PARAMETERS;

  private static final int MAX_GRID_HEIGHT = 65535;
  private static final int MAX_BLOCK_DEPTH = 64;

  /** Wide enough for full memory transactions, and leaves rows to share cache lines. */
  private static final int INDEX_BLOCK_WIDTH = 64;

  private final Context context;
  private final Partials partials;
  private final boolean isLegacy;
  private final long address = NativeBuffers.allocate(VALUES + VALUE_BYTES);
  private final ByteBuffer bytes = NativeBuffers.at(address, VALUES + VALUE_BYTES);
  private List<LaunchAttribute> attributes = List.of();
  private @Nullable UpstreamArgument upstream;
  private int entry;
  private KernelDescriptor.@Nullable Coarse coarse;
  private int count;
  private int nextValue;

  LaunchBuffer(Context context, long stream, Partials partials) {
    this.context = context;
    this.partials = partials;
    this.isLegacy = stream == 0;

    bytes.putLong(STREAM, stream);
    bytes.putLong(ATTRIBUTES, address + CONFIG_BYTES);
  }

  /** Enqueues a launch. {@code faultSlot} is 0, or {@code input} null, if the kernel takes none. */
  void launch(Launch launch, long faultSlot, @Nullable UpstreamArgument input) {
    upstream = input;
    bytes.putInt(SHARED_BYTES, launch.dynamicSharedBytes());
    putAttributes(launch.attributes());
    entry = launch.entry();
    coarse = launch.code().descriptor().entries().get(entry).coarse();
    if (launch.code().descriptor().reduction() != null) {
      launchReduction(launch, faultSlot);
      return;
    }
    if (launch.code().descriptor().indices() > 0) {
      launchOverRange(launch, faultSlot);
      return;
    }
    Dim3 block = launch.blockDim();
    putSize(GRID, launched(launch, 0), launched(launch, 1), launched(launch, 2));
    putSize(BLOCK, block.x(), block.y(), block.z());
    begin(launch, faultSlot);
    finish(launch);
  }

  private long launched(Launch launch, int axis) {
    long given = EntryChoice.side(launch.size(), axis);
    return coarse == null ? given : coarse.launched(axis, given);
  }

  @SuppressWarnings(
      "ReferenceEquality") // A list never changes, and most launches have the same one.
  private void putAttributes(List<LaunchAttribute> given) {
    if (given == attributes) {
      return;
    }
    attributes = given;
    bytes.putInt(ATTRIBUTE_COUNT, given.size());
    for (int i = 0; i < given.size(); i++) {
      int at = CONFIG_BYTES + i * ATTRIBUTE_BYTES;
      bytes.putInt(at, given.get(i).id()).put(at + 8, given.get(i).value());
    }
  }

  void close() {
    NativeBuffers.free(address);
  }

  /** A range that is too high or deep for one grid takes several, each with its own origin. */
  private void launchOverRange(Launch launch, long faultSlot) {
    int indices = launch.code().descriptor().indices();
    long columns = launched(launch, 0);
    long rows = launched(launch, 1);
    long planes = launched(launch, 2);
    long threads = KernelDescriptor.INDEX_BLOCK_THREADS;
    long across = blocks(columns, launch.code().descriptor().entries().get(entry).lanes());
    long narrow = side(across, INDEX_BLOCK_WIDTH);
    long height = side(rows, threads / narrow);
    long depth = side(planes, Math.min(MAX_BLOCK_DEPTH, threads / narrow / height));
    long width = indices == 1 ? threads : side(across, threads / height / depth);
    putSize(BLOCK, width, height, depth);
    for (long z = 0; z < planes; z += depth * MAX_GRID_HEIGHT) {
      for (long y = 0; y < rows; y += height * MAX_GRID_HEIGHT) {
        putSize(
            GRID,
            blocks(across, width),
            Math.min(MAX_GRID_HEIGHT, blocks(rows - y, height)),
            Math.min(MAX_GRID_HEIGHT, blocks(planes - z, depth)));
        begin(launch, faultSlot);
        add(columns);
        if (indices > 1) {
          add(y);
          add(rows);
        }
        if (indices > 2) {
          add(z);
          add(planes);
        }
        finish(launch);
      }
    }
  }

  /**
   * Each block takes a share of the indices that is a power of two, which makes its result a
   * subtree of the whole. If there are several blocks, a second launch joins their results.
   */
  private void launchReduction(Launch launch, long faultSlot) {
    KernelDescriptor kernel = launch.code().descriptor();
    Dim3 size = launch.size();
    long last = size.x() * size.y() * size.z() - 1;
    long step = (long) KernelDescriptor.INDEX_BLOCK_THREADS * kernel.entries().get(entry).lanes();
    int shareBits =
        Long.SIZE - Long.numberOfLeadingZeros(Math.max(step - 1, last / Partials.MAX_BLOCKS));
    long blocks = (last >> shareBits) + 1;
    putSize(GRID, blocks, 1, 1);
    putSize(BLOCK, KernelDescriptor.INDEX_BLOCK_THREADS, 1, 1);
    begin(launch, faultSlot);
    for (int axis = 0; axis < kernel.indices(); axis++) {
      add(EntryChoice.side(size, axis));
    }
    add(shareBits);
    add(
        blocks == 1
            ? 0
            : partials.addressFor(launch.region(kernel.parameters().size() - 1).type().size()));
    finish(launch);
    if (blocks > 1) {
      putSize(GRID, 1, 1, 1);
      start(((KernelModule) launch.kernel()).total());
    }
  }

  /** The least power of two that covers {@code size}, up to a limit. */
  private static long side(long size, long limit) {
    return Math.min(limit, Long.highestOneBit(2 * size - 1));
  }

  private static long blocks(long size, long side) {
    return (size + side - 1) / side;
  }

  private void putSize(int offset, long x, long y, long z) {
    bytes.putInt(offset, (int) x).putInt(offset + 4, (int) y).putInt(offset + 8, (int) z);
  }

  private void begin(Launch launch, long faultSlot) {
    count = 0;
    nextValue = VALUES;
    if (faultSlot != 0) {
      add(faultSlot);
    }
    if (!launch.code().descriptor().assertions().isEmpty()) {
      add(launch.code().assertions());
    }
    if (upstream != null) {
      add(upstream.log);
      bytes.putLong(nextValue, upstream.checked).putLong(nextValue + 8, upstream.launches);
      nextValue += 16;
    }
  }

  /** The driver reads as many of the low bytes as the parameter has. */
  private void add(long value) {
    bytes.putLong(POINTERS + 8 * count++, address + nextValue);
    bytes.putLong(nextValue, value);
    nextValue += 8;
  }

  private void add(byte[] value) {
    bytes.putLong(POINTERS + 8 * count++, address + nextValue);
    bytes.put(nextValue, value);
    nextValue += (value.length + 7) & -8;
  }

  private void addAxes(Region array) {
    add(array.length(0));
    Axes axes = array.axes();
    for (int axis = 1; axes != null && axis < axes.rank(); axis++) {
      add(axes.stride(axis - 1) / array.type().size());
      add(axes.length(axis));
    }
  }

  /** Adds room for a tensor map, and gives its address. */
  private long addTensorMap() {
    nextValue += (int) (-(address + nextValue) & (TensorMaps.ALIGNMENT - 1));
    long map = address + nextValue;
    bytes.putLong(POINTERS + 8 * count++, map);
    nextValue += TensorMaps.BYTES;
    return map;
  }

  private void finish(Launch launch) {
    List<Parameter> parameters = launch.code().parametersOnGpu();
    for (int i = 0; i < parameters.size(); i++) {
      Value value = launch.value(i);
      if (parameters.get(i).isTensorMap()) {
        TensorShape shape = TensorShape.of(launch.bits(i));
        TensorMaps.encode(context, addTensorMap(), launch.region(i), shape);
        add(shape.boxElements());
      } else if (parameters.get(i).isArray()) {
        Region region = launch.region(i);
        add(region.start());
        if (!launch.code().descriptor().traits().contains(KernelDescriptor.Trait.FOREIGN)) {
          addAxes(region);
        }
        if (parameters.get(i).mapped()) {
          TensorMaps.encodeForTiles(context, addTensorMap(), region);
        }
      } else if (value != null) {
        add(value.bytes());
      } else {
        add(launch.bits(i));
      }
    }
    if (coarse != null) {
      add(EntryChoice.side(launch.size(), coarse.axis()));
    }
    start(((KernelModule) launch.kernel()).entry(entry));
  }

  private void start(long function) {
    // The function and the stream tell the driver the context, so it is seldom worth a call to set
    // it.
    int status = isLegacy ? CUDA_ERROR_INVALID_CONTEXT : enqueue(function);
    if (status == CUDA_ERROR_INVALID_CONTEXT
        || status == CUDA_ERROR_INVALID_HANDLE
        || status == CUDA_ERROR_CONTEXT_IS_DESTROYED) {
      context.makeCurrent();
      status = enqueue(function);
    }
    context.check("cuLaunchKernelEx", status);
  }

  private int enqueue(long function) {
    return context.driver.cuLaunchKernelEx(address, function, address + POINTERS, 0);
  }
}
