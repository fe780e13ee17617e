package dev.cudakernel.runtime.internal.resumable;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * For a kernel's virtual calls, the classes of receivers that make them suspend. It knows the
 * classes that the kernel's own code instantiates, as a rapid type analysis does.
 */
final class Receivers {
  /** A virtual call, by the class that it names and its method's name and descriptor. */
  record Call(Class<?> named, String signature) {}

  private final Members members;
  private final Set<Class<?>> instantiated = new LinkedHashSet<>();
  private final Map<Call, Map<Class<?>, Method>> suspending = new LinkedHashMap<>();

  Receivers(Members members) {
    this.members = members;
  }

  /** Null unless the call's target depends on its receiver. */
  static @Nullable Call virtual(MethodInsnNode call, Method callee, Class<?> from) {
    Class<?> named = Members.load(call.owner, from);
    boolean isBound =
        call.getOpcode() == Opcodes.INVOKESTATIC
            || call.getOpcode() == Opcodes.INVOKESPECIAL
            || (callee.getModifiers() & (Modifier.PRIVATE | Modifier.FINAL)) != 0
            || Modifier.isFinal(named.getModifiers());
    return isBound ? null : new Call(named, call.name + call.desc);
  }

  void noteInstance(Class<?> type) {
    instantiated.add(type);
  }

  /** The methods found so far, by the receiver's class. */
  Map<Class<?>, Method> suspendingAt(Call call) {
    if (!Modifier.isAbstract(call.named.getModifiers())) {
      // The object may come from a static field.
      noteInstance(call.named);
    }
    return suspending.computeIfAbsent(call, unused -> new LinkedHashMap<>());
  }

  boolean anySuspends() {
    return suspending.values().stream().anyMatch(targets -> !targets.isEmpty());
  }

  /** Tries each class at each call, and tells whether that has found anything new. */
  boolean search(Function<Method, Effects.Effect> effectOf) {
    int before = size();
    for (Call call : List.copyOf(suspending.keySet())) {
      for (Class<?> type : List.copyOf(instantiated)) {
        if (call.named.isAssignableFrom(type)
            && members.find(type, call.signature) instanceof Method target
            && effectOf.apply(target) == Effects.Effect.SUSPENDS) {
          suspendingAt(call).put(type, target);
        }
      }
    }
    return size() > before;
  }

  private int size() {
    return instantiated.size()
        + suspending.size()
        + suspending.values().stream().mapToInt(Map::size).sum();
  }
}
