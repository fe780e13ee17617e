package dev.cudakernel.runtime.internal.resumable;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * For a kernel's virtual calls, the classes of receivers that make them suspend. It knows the
 * classes that the kernel's own code instantiates, as a rapid type analysis does.
 */
final class Receivers {
  /**
   * A virtual call.
   *
   * @param signature the name and descriptor of the method that it resolves to
   */
  record Call(Class<?> named, Method resolved, String signature) {
    /** Whether the JVM is sure to select a subclass's method of that signature (JVMS 5.4.5). */
    boolean isOverriddenBy(Method target) {
      return (target.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC)) == 0
          && ((resolved.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
              || Members.shareAPackage(resolved.getDeclaringClass(), target.getDeclaringClass()));
    }
  }

  private final Members members;
  private final Set<Class<?>> instantiated = new LinkedHashSet<>();
  private final Map<Call, Map<Class<?>, Method>> suspending = new LinkedHashMap<>();

  /** The signatures under which some lambda or object polls. */
  private final Set<String> polling = new HashSet<>();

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
    return isBound ? null : new Call(named, callee, call.name + call.desc);
  }

  void noteInstance(Class<?> type) {
    // An enum's constants with bodies are among these.
    if (instantiated.add(type) && type.isSealed()) {
      Stream.of(type.getPermittedSubclasses()).forEach(this::noteInstance);
    }
  }

  void notePolling(String signature) {
    polling.add(signature);
  }

  boolean mayPoll(Call call) {
    return polling.contains(call.signature);
  }

  /** The methods found so far, by the receiver's class. */
  Map<Class<?>, Method> suspendingAt(Call call) {
    // The object may come from a static field.
    noteInstance(call.named);
    return suspending.computeIfAbsent(call, unused -> new LinkedHashMap<>());
  }

  /** Whether any virtual call may suspend or poll. */
  boolean anyMatters() {
    return !polling.isEmpty()
        || suspending.values().stream().anyMatch(targets -> !targets.isEmpty());
  }

  /** Tries each class at each call, and tells whether that has found anything new. */
  boolean search(Function<Method, Effects.Effect> effectOf) {
    int before = size();
    for (Call call : List.copyOf(suspending.keySet())) {
      for (Class<?> type : List.copyOf(instantiated)) {
        if (call.named.isAssignableFrom(type)
            && !Modifier.isAbstract(type.getModifiers())
            && members.find(type, call.signature) instanceof Method target
            && call.isOverriddenBy(target)) {
          switch (effectOf.apply(target)) {
            case SUSPENDS -> suspendingAt(call).put(type, target);
            case POLLS -> notePolling(call.signature);
            case NONE -> {}
          }
        }
      }
    }
    return size() > before;
  }

  private int size() {
    return polling.size()
        + instantiated.size()
        + suspending.size()
        + suspending.values().stream().mapToInt(Map::size).sum();
  }
}
