package dev.cudakernel.testing.internal;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.KernelThread;
import dev.cudakernel.internal.TensorView;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.cpu.Inspector;
import dev.cudakernel.runtime.spi.CpuCall;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One launch of an instrumented kernel. Its monitor guards all that its threads share. */
final class CheckedLaunch implements Inspector.Inspection {
  final KernelDescriptor descriptor;

  /**
   * The access histories of the argument arrays that the kernel writes, and of running blocks'
   * shared arrays.
   */
  final Map<Object, ShadowArray> shadows = new ConcurrentHashMap<>();

  final Map<List<Integer>, CheckedBlock> blocks = new HashMap<>();

  /** The first barrier round of each cluster, by the index of the cluster's first block. */
  final Map<List<Integer>, BarrierRound> clusters = new HashMap<>();

  final ArgumentObjects objects = new ArgumentObjects();

  final BarrierRound grid = new BarrierRound();

  final UnwrittenRead unwritten = new UnwrittenRead();

  /** Numbers the threads and the blocks. */
  final AtomicLong keys = new AtomicLong();

  private final ClassLoader originals;
  private final List<Object> given;
  private final List<Object> arguments = new ArrayList<>();
  private final List<InnerArray> innerArrays = new ArrayList<>();
  private final Object link;
  private final MethodHandle kernel;

  CheckedLaunch(KernelCode code, List<Object> given, InstrumentingLoader loader) {
    this.descriptor = code.descriptor();
    this.originals = loader.getParent();
    this.given = given;
    StaticFields.update(descriptor, loader);
    IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();
    IdentityHashMap<Object, String> names = new IdentityHashMap<>();
    for (int i = 0; i < given.size(); i++) {
      KernelDescriptor.Parameter parameter = descriptor.parameters().get(i);
      arguments.add(
          copies.computeIfAbsent(
              given.get(i),
              value ->
                  ArgumentObjects.areIn(value)
                      ? objects.copy((Object[]) value, parameter.name(), loader)
                      : CrossLoaderCopy.to(loader, value)));
      if (parameter.isArray()) {
        names.merge(
            arrayAt(i),
            parameter.name(),
            (first, second) -> first + " (which is also " + second + ")");
      }
    }
    // Nothing can race on an array that is only read.
    for (int i = 0; i < given.size(); i++) {
      if (descriptor.parameters().get(i).written()) {
        watch(arrayAt(i), requireNonNull(names.get(arrayAt(i))));
        if (descriptor.writesInnerArrays()) {
          InnerArray.collect(
              arguments.get(i), given.get(i), descriptor.parameters().get(i).name(), innerArrays);
        }
      }
    }
    innerArrays.forEach(inner -> watch(inner.instrumented(), inner.name()));
    try {
      this.link = instrumentedLink(code, loader);
      this.kernel = runOf(link);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "The launcher of " + descriptor.name() + " was not generated. Use the CPU device for it.",
          e);
    }
  }

  private void watch(Object array, String name) {
    if (hasRows(array)) {
      Object[] rows = (Object[]) array;
      for (int i = 0; i < rows.length; i++) {
        watch(rows[i], name + "[" + i + "]");
      }
    } else {
      shadows.computeIfAbsent(array, unused -> new ShadowArray(name, array, false));
    }
  }

  private static boolean hasRows(Object array) {
    return array.getClass().getComponentType().isArray();
  }

  private Object arrayAt(int position) {
    return given.get(position) instanceof TensorView map ? map.array() : arguments.get(position);
  }

  private static Object instrumentedLink(KernelCode code, InstrumentingLoader loader)
      throws ReflectiveOperationException {
    Constructor<?> constructor =
        Class.forName(code.launcher().type().getName(), true, loader).getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    // The link of a kernel with constant parameters also takes those, which its run does not use.
    Object[] arguments = {KernelDescriptor.FORMAT, code.files().stem(), new int[0][]};
    return constructor.newInstance(Arrays.copyOf(arguments, constructor.getParameterCount()));
  }

  private static MethodHandle runOf(Object link) throws ReflectiveOperationException {
    Method run = link.getClass().getDeclaredMethod("run", CpuCall.class);
    run.setAccessible(true);
    return MethodHandles.lookup().unreflect(run).bindTo(link);
  }

  @Override
  public Object link() {
    return link;
  }

  @Override
  public CpuCall translate(CpuCall call) {
    return new SingleIndexCall(call, 0);
  }

  @Override
  public Inspector.StandIn start(KernelThread host) {
    return CheckedThread.ofThread(this, host);
  }

  @Override
  public Throwable explain(Throwable thrown) {
    return CrossLoaderCopy.thrown(originals, unwritten.rootCauseOf(thrown));
  }

  @Override
  public void run(CpuCall call) throws Throwable {
    try {
      if (descriptor.indices() == 0) {
        CheckedThread.ofThread(this, KernelThread.current())
            .run(() -> kernel.invoke(translate(call)));
      }
      int firstValue = call.firstValue() - call.from();
      for (int x = call.from(); x < call.to(); x++) {
        SingleIndexCall single = new SingleIndexCall(call, x);
        call.reached(x);
        CheckedThread.ofIndex(
                this,
                KernelThread.current(),
                Arrays.copyOf(new int[] {x, call.y(), call.z()}, descriptor.indices()))
            .run(() -> kernel.invoke(single));
        if (single.value != null) {
          // The CPU device joins the values, as objects of the original classes.
          Object value = CrossLoaderCopy.to(originals, Array.get(single.value, 0));
          Array.set(call.values(), firstValue + x, value);
        }
      }
    } catch (Throwable e) {
      throw explain(e);
    }
  }

  @Override
  public void finish() {
    try {
      unwritten.report();
    } catch (Inspector.Finding e) {
      throw (Inspector.Finding) CrossLoaderCopy.thrown(originals, e);
    }

    objects.copyBack(originals);
    for (InnerArray inner : innerArrays) {
      requireNonNull(shadows.get(inner.instrumented()))
          .written()
          .forEach(
              at ->
                  Array.set(
                      inner.original(),
                      at,
                      CrossLoaderCopy.to(originals, Array.get(inner.instrumented(), at))));
    }
    for (int i = 0; i < given.size(); i++) {
      if (descriptor.parameters().get(i).written() && given.get(i) instanceof Object[] original) {
        copyBack((Object[]) arguments.get(i), original);
      }
    }
  }

  private void copyBack(Object[] instrumented, Object[] original) {
    if (!hasRows(original)) {
      // Another launch may be writing the elements that this one did not.
      requireNonNull(shadows.get(instrumented))
          .written()
          .forEach(at -> original[at] = CrossLoaderCopy.to(originals, instrumented[at]));
      return;
    }
    for (int i = 0; i < original.length; i++) {
      if (original[i] instanceof Object[] row) {
        copyBack((Object[]) instrumented[i], row);
      }
    }
  }

  /** A call for one index, with the arguments as copied for the instrumented classes. */
  private final class SingleIndexCall implements CpuCall {
    private final CpuCall whole;
    private final int x;

    /** An array for the one value, once a kernel that returns a value has asked for it. */
    private @Nullable Object value;

    SingleIndexCall(CpuCall whole, int x) {
      this.whole = whole;
      this.x = x;
    }

    @Override
    public Object argument(int position) {
      return arguments.get(position);
    }

    @Override
    public int from() {
      return x;
    }

    @Override
    public int to() {
      return x + 1;
    }

    @Override
    public int y() {
      return whole.y();
    }

    @Override
    public int z() {
      return whole.z();
    }

    @Override
    public Object values() {
      value =
          Array.newInstance(arguments.get(arguments.size() - 1).getClass().getComponentType(), 1);
      return value;
    }

    @Override
    public void reached(int next) {}
  }
}
