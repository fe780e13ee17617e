package dev.cudakernel.runtime.internal.launch;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.KernelDescriptor.Parameter;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.LaunchAttribute;
import dev.cudakernel.runtime.internal.backend.Backend;
import dev.cudakernel.runtime.internal.backend.Commands;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.Launch;
import dev.cudakernel.runtime.internal.backend.LoadedKernel;
import dev.cudakernel.runtime.internal.backend.RecentEntries;
import dev.cudakernel.runtime.internal.backend.Value;
import dev.cudakernel.runtime.internal.fault.Failure;
import dev.cudakernel.runtime.internal.memory.Region;
import dev.cudakernel.runtime.internal.order.Access;
import dev.cudakernel.runtime.internal.order.Capture;
import dev.cudakernel.runtime.internal.order.DeviceContext;
import dev.cudakernel.runtime.internal.order.Event;
import dev.cudakernel.runtime.internal.order.Marker;
import dev.cudakernel.runtime.internal.order.QueueWaits;
import dev.cudakernel.runtime.internal.order.Transfers;
import dev.cudakernel.runtime.internal.order.Uses;
import dev.cudakernel.runtime.internal.order.View;
import dev.cudakernel.runtime.internal.order.Work;
import dev.cudakernel.runtime.internal.order.WorkQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A launch in the making: it is given a kernel and its arguments, a device and a shape, in that
 * order, and is then submitted. It is reused, so that a launch allocates nothing.
 */
public final class PendingLaunch implements Launch, Work {
  private static final Dim3 ONE = Dim3.of(1);

  /**
   * A constant, so that the JIT drops the test, and the log's classes are loaded only if it is on.
   */
  private static final boolean LOGS_ENTRIES =
      !System.getProperty("cudakernel.logEntries", "false").equalsIgnoreCase("false");

  private final Arguments arguments = new Arguments();
  private final Uses uses = new Uses();
  private final RecentEntries recentEntries = new RecentEntries();
  private final List<TableCopy> tables = new ArrayList<>();
  private @Nullable LaunchableKernel kernel;
  private @Nullable LoadedKernel loaded;
  private Dim3 size = ONE;
  private Dim3 blockDim = ONE;
  private int dynamicSharedBytes;
  private List<LaunchAttribute> attributes = List.of();
  private boolean aliased;
  private boolean onGpu;
  private int entry;

  public void begin(LaunchableKernel launched) {
    kernel = launched;
  }

  /** Whether it has begun, and not yet ended. */
  public boolean isInUse() {
    return kernel != null;
  }

  /** See {@link Arguments} for the forms of a value and its bits. */
  public void addArgument(@Nullable Object value, long bits) {
    arguments.add(value, bits);
  }

  /** Adds a Java array as the next argument. */
  public void addArray(Object array) {
    try {
      arguments.add(View.ofArray(array), 0);
    } catch (IllegalArgumentException e) {
      KernelDescriptor descriptor = code().descriptor();
      throw arguments.size() < descriptor.parameters().size()
          ? Arguments.refusal(descriptor, arguments.size(), "cannot be passed. " + e.getMessage())
          : e;
    }
  }

  /** Whether the kernel is still to be read, and no argument says which device it is for. */
  public boolean isFirstAndOnNoDevice() {
    return kernel != null && !kernel.isRead() && !arguments.namesDevice();
  }

  /** Checks the arguments, and gives the device that they, the queue or the kernel name, if any. */
  public @Nullable DeviceContext checkArguments(@Nullable WorkQueue queue) {
    kernel = requireNonNull(kernel).variantFor(arguments);
    KernelDescriptor descriptor = code().descriptor();
    arguments.requireMatch(descriptor);
    if (descriptor.reduction() != null) {
      ReductionRules.checkResult(descriptor, arguments);
    }
    aliased = arguments.findAliasing(descriptor, descriptor.parameters());
    DeviceContext named = arguments.device(descriptor, queue);
    View<?> module = requireNonNull(kernel).module();
    return named != null || module == null ? named : module.device();
  }

  public void loadOn(DeviceContext device) {
    LaunchableKernel best = requireNonNull(kernel).bestFormOn(device);
    if (best != kernel && arguments.allowTensorMaps(best.code().descriptor())) {
      kernel = best;
    }
    loaded = kernel.on(device);
    onGpu = device.backend().isGpu();
  }

  /** Gives an index kernel its range. */
  public void setRange(Dim3 range) {
    if (reduces()) {
      ReductionRules.checkRange(code().descriptor(), range);
    }
    size = range;
    blockDim = ONE;
    dynamicSharedBytes = 0;
  }

  /** Gives a grid kernel its shape, and checks that against the device's limits. */
  public void setGrid(
      Dim3 grid, Dim3 block, int sharedBytes, List<LaunchAttribute> given, Backend device) {
    size = grid;
    blockDim = block;
    dynamicSharedBytes = sharedBytes;
    attributes = AttributeRules.forLaunch(code().descriptor(), grid, given, device);
    GridLimits.check(this, device);
  }

  /** Where the driver cannot fire the event early, it is recorded after the kernel. */
  public void submit(
      DeviceContext device, @Nullable WorkQueue queue, LaunchAttribute trigger, Event event) {
    Capture.refuse("A programmatic event");
    event.requireRecordableOn(device);
    if (isEmpty()
        || arguments.touchesHeap()
        || !device.backend().isGpu()
        || !AttributeRules.hasProgrammaticLaunches(device.backend().properties())) {
      submit(device, queue);
      event.record(queue == null ? device.defaultQueue() : queue);
      return;
    }
    try (Marker marker = event.trigger()) {
      attributes = Stream.concat(attributes.stream(), Stream.of(trigger)).toList();
      submit(device, queue);
      event.replace(marker.retain());
    }
  }

  public void submit(DeviceContext device, @Nullable WorkQueue queue) {
    if (isEmpty()) {
      if (reduces()) {
        writeIdentity(device, queue);
      }
      return;
    }
    if (!arguments.touchesHeap()) {
      completeArguments(device);
      collectUses(null);
      chooseEntry();
      (queue == null ? device.defaultQueue() : queue).submit(uses, this);
      return;
    }
    Capture.refuse(
        reduces() && result().isOnHeap()
            ? "A launch that returns its result, unlike one by the launcher's Into method,"
            : "A launch with heap arguments");
    arguments.requireDistinctRows(code().descriptor());
    if (queue != null) { // A host function there may still write the arrays.
      QueueWaits.drain(queue);
    }
    completeArguments(device);
    try (HeapStaging staging = new HeapStaging(device, code().descriptor().writesInnerArrays())) {
      collectUses(staging);
      chooseEntry();
      staging.copyIn();
      Failure fault = queue == null ? device.attempt(uses, this) : queue.attempt(uses, this);
      staging.finish(fault);
      if (fault != null) {
        throw fault.toException();
      }
    }
  }

  private boolean reduces() {
    return code().descriptor().reduction() != null;
  }

  private View<?> result() {
    return requireNonNull(arguments.view(code().descriptor().parameters().size() - 1));
  }

  private void writeIdentity(DeviceContext device, @Nullable WorkQueue queue) {
    Object identity = ReductionRules.identity(code().descriptor());
    Transfers.fillOn(queue == null ? device.defaultQueue() : queue, result(), identity);
  }

  /** The CPU device runs the Java, which reads the static fields for itself. */
  private void completeArguments(DeviceContext device) {
    KernelDescriptor descriptor = code().descriptor();
    boolean hasStatics = !descriptor.statics().isEmpty();
    if (hasStatics && onGpu) {
      requireNonNull(kernel).staticsOn(device).addTo(arguments, tables);
      aliased = arguments.findAliasing(descriptor, code().parametersOnGpu());
    }
    if (LOGS_ENTRIES && (onGpu || !hasStatics)) {
      EntryLog.log(this, onGpu);
    }
  }

  private void chooseEntry() {
    entry = onGpu ? recentEntries.of(this) : 0;
  }

  private boolean isEmpty() {
    return size.x() == 0 || size.y() == 0 || size.z() == 0;
  }

  private void collectUses(@Nullable HeapStaging staging) {
    List<Parameter> parameters = code().parametersOnGpu();
    View<?> module = requireNonNull(kernel).module();
    if (module != null) {
      uses.add(module, Access.NONE);
    }
    for (int i = 0; i < arguments.size(); i++) {
      View<?> view = arguments.view(i);
      if (view != null) {
        Access access = access(parameters.get(i), view);
        if (staging != null && view.isOnHeap()) {
          view = staging.stage(view, access);
          arguments.replace(i, view);
        }
        if (access != null) {
          uses.add(view, access);
        }
      }
    }
  }

  private @Nullable Access access(Parameter parameter, View<?> view) {
    if (!parameter.written()) {
      return parameter.read() ? Access.READ : null;
    }
    if (parameter.read()) {
      return Access.READ_WRITE;
    }
    return parameter.covered() && size.x() >= view.length() ? Access.OVERWRITE : Access.WRITE;
  }

  /** Makes it ready for the next launch. */
  public void end() {
    arguments.clear();
    uses.clear();
    attributes = List.of();
    kernel = null;
    loaded = null;
    while (!tables.isEmpty()) {
      tables.remove(tables.size() - 1).users.remove();
    }
  }

  @Override
  public void enqueue(Commands target, int slot) {
    target.launch(this, slot);
  }

  @Override
  public boolean mayFault() {
    KernelDescriptor descriptor = code().descriptor();
    // On the CPU device, even an unchecked kernel has the JVM's checks.
    return !onGpu || (descriptor.takesSlot() && !descriptor.entries().get(entry).faultless());
  }

  @Override
  public int entry() {
    return entry;
  }

  @Override
  public KernelCode code() {
    return requireNonNull(kernel, "This call was launched already.").code();
  }

  @Override
  public LoadedKernel kernel() {
    return requireNonNull(loaded);
  }

  @Override
  public Dim3 size() {
    return size;
  }

  @Override
  public Dim3 blockDim() {
    return blockDim;
  }

  @Override
  public int dynamicSharedBytes() {
    return dynamicSharedBytes;
  }

  @Override
  public List<LaunchAttribute> attributes() {
    return attributes;
  }

  @Override
  public boolean isAliased() {
    return aliased;
  }

  @Override
  public long bits(int position) {
    return arguments.bits(position);
  }

  @Override
  public @Nullable Value value(int position) {
    return arguments.value(position);
  }

  @Override
  public Region region(int position) {
    return requireNonNull(arguments.view(position)).region();
  }

  /** A heap array reaches a GPU as a copy, which starts an allocation and so is aligned. */
  @Override
  public long misalignment(int position, int bytes) {
    View<?> view = requireNonNull(arguments.view(position));
    return view.isOnHeap() ? 0 : view.region().start() % bytes;
  }
}
