package dev.cudakernel.runtime.internal.resumable;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/** Makes the forms that one kernel needs, and defines each in the package of its method. */
final class Translator {
  private static final AtomicLong FORMS = new AtomicLong();

  final Members members = new Members();
  final Effects effects;
  private final Lookups lookups;
  private final Set<Method> open = new HashSet<>();

  /** How many instructions each method had when it was last expanded. */
  private final Map<Method, Integer> sizes = new HashMap<>();

  Translator(Lookup launcher) {
    this.lookups = new Lookups(launcher);
    this.effects = new Effects(members, lookups);
  }

  /** Whether a call of a method would be a recursive one. */
  boolean isOpen(Method method) {
    return open.contains(method);
  }

  /** A new copy of a method's code, or null if it would have more than so many instructions. */
  @Nullable Body expandWithin(Method method, int instructions) {
    Body body = sizes.getOrDefault(method, 0) > instructions ? null : expand(method);
    return body == null || body.code.instructions.size() > instructions ? null : body;
  }

  private Body expand(Method method) {
    open.add(method);
    Body body = Expansion.of(this, method);
    open.remove(method);
    sizes.put(method, body.code.instructions.size());
    return body;
  }

  /** Two kernels that start at once may each make one, which does no harm. */
  Form formOf(Method method) {
    Form form = Form.of(method);
    if (form == null) {
      form = define(method, expand(method));
      form.register(method);
    }
    return form;
  }

  private Form define(Method method, Body body) {
    Class<?> owner = method.getDeclaringClass();
    String name =
        Type.getInternalName(owner) + "$$" + method.getName() + "$" + FORMS.incrementAndGet();
    Lookup lookup = requireNonNull(lookups.in(owner));
    try {
      StateMachine machine = new StateMachine(name, body, owner);
      // Initialising it has it verified, before any thread depends on it.
      Class<?> type =
          lookup.ensureInitialized(
              lookup.defineClass(FormWriter.write(name, method, body, machine)));
      return new Form(type, machine.lines, machine.stateLines);
    } catch (AnalyzerException | IllegalAccessException e) {
      throw new LinkageError(method + " cannot be rewritten: " + e.getMessage(), e);
    }
  }
}
