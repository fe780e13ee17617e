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
import java.lang.reflect.AccessibleObject;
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

/** One launch of a kernel's twin. Its monitor guards all that its threads share. */
final class CheckedLaunch implements Inspector.Inspection {
  final KernelDescriptor descriptor;

  /** The arguments' arrays that it writes, and the shared ones of blocks that are running. */
  final Map<Object, Shadow> shadows = new ConcurrentHashMap<>();

  final Map<List<Integer>, Team> teams = new HashMap<>();

  /** Where each cluster's threads first meet, by its first block. */
  final Map<List<Integer>, Meeting> clusters = new HashMap<>();

  final Meeting grid = new Meeting();

  final UnwrittenRead unwritten = new UnwrittenRead();

  /** Numbers the threads and the blocks. */
  final AtomicLong keys = new AtomicLong();

  private final ClassLoader originals;
  private final List<Object> given;
  private final List<Object> arguments = new ArrayList<>();
  private final MethodHandle kernel;

  CheckedLaunch(KernelCode code, List<Object> given, Twins twins) {
    this.descriptor = code.descriptor();
    this.originals = twins.getParent();
    this.given = given;
    IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();
    IdentityHashMap<Object, String> names = new IdentityHashMap<>();
    for (int i = 0; i < given.size(); i++) {
      arguments.add(copies.computeIfAbsent(given.get(i), value -> Crossing.to(twins, value)));
      KernelDescriptor.Parameter parameter = descriptor.parameters().get(i);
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
        shadows.computeIfAbsent(
            arrayAt(i), array -> new Shadow(requireNonNull(names.get(array)), array, false));
      }
    }
    this.kernel = twinOf(code, twins);
  }

  private Object arrayAt(int position) {
    return given.get(position) instanceof TensorView map ? map.array() : arguments.get(position);
  }

  private static MethodHandle twinOf(KernelCode code, Twins twins) {
    try {
      Class<?> link = Class.forName(code.launcher().type().getName(), true, twins);
      Constructor<?> constructor = link.getDeclaredConstructor(int.class, String.class);
      Method run = link.getDeclaredMethod("run", CpuCall.class);
      AccessibleObject.setAccessible(new AccessibleObject[] {constructor, run}, true);
      return MethodHandles.lookup()
          .unreflect(run)
          .bindTo(constructor.newInstance(KernelDescriptor.FORMAT, code.files().stem()));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "The launcher of "
              + code.descriptor().name()
              + " was not generated. Use the CPU device for it.",
          e);
    }
  }

  @Override
  public void run(CpuCall call) throws Throwable {
    try {
      if (descriptor.indices() == 0) {
        Strand.ofThread(this, KernelThread.current()).run(() -> kernel.invoke(new Single(call, 0)));
      }
      for (int x = call.from(); x < call.to(); x++) {
        Single single = new Single(call, x);
        call.reached(x);
        Strand.ofIndex(
                this,
                KernelThread.current(),
                Arrays.copyOf(new int[] {x, call.y(), call.z()}, descriptor.indices()))
            .run(() -> kernel.invoke(single));
      }
    } catch (Throwable e) {
      throw Crossing.thrown(originals, unwritten.instead(e));
    }
  }

  @Override
  public void finish() {
    try {
      unwritten.report();
    } catch (Inspector.Finding e) {
      throw (Inspector.Finding) Crossing.thrown(originals, e);
    }

    for (int i = 0; i < given.size(); i++) {
      if (descriptor.parameters().get(i).written() && given.get(i) instanceof Object[] original) {
        Object[] twin = (Object[]) arguments.get(i);
        // Another launch may be writing the elements that this one did not.
        requireNonNull(shadows.get(twin))
            .written()
            .forEach(at -> original[at] = Crossing.to(originals, twin[at]));
      }
    }
  }

  /** A call for one index, with the twins' arguments. */
  private final class Single implements CpuCall {
    private final CpuCall whole;
    private final int x;

    Single(CpuCall whole, int x) {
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
    public void reached(int next) {}
  }
}
