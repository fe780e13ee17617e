package dev.cudakernel.runtime.internal.resumable;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.Activation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A method's resumable form.
 *
 * @param lines the stack frames that each of its line numbers stands for, innermost first
 * @param stateLines the line number of each state
 */
record Form(Class<?> type, List<List<StackTraceElement>> lines, List<Integer> stateLines) {
  /** By class, the forms of its methods, and for a form's own class that form. */
  private static final ClassValue<Map<Object, Form>> KNOWN =
      new ClassValue<>() {
        @Override
        protected Map<Object, Form> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** The form that another kernel has shared, or null. */
  static @Nullable Form of(Method method) {
    return KNOWN.get(method.getDeclaringClass()).get(method);
  }

  static Form of(Activation activation) {
    return requireNonNull(KNOWN.get(activation.getClass()).get(activation.getClass()));
  }

  void register() {
    KNOWN.get(type).put(type, this);
  }

  /** Offers it to other kernels, for as long as the method's class is loaded. */
  void share(Method method) {
    KNOWN.get(method.getDeclaringClass()).put(method, this);
  }
}
