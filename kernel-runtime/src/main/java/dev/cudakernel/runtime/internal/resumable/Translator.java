package dev.cudakernel.runtime.internal.resumable;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Deque;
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
  /** HotSpot only interprets a longer method. */
  private static final int MAX_COMPILED_BYTES = 8000;

  private static final AtomicLong NAMES = new AtomicLong();

  final Members members = new Members();
  final Effects effects;
  private final Lookups lookups;

  /** The methods that are being expanded. A recursive call is not inlined. */
  private final Set<Method> open = new HashSet<>();

  /** How many instructions each method had when it was first expanded. */
  private final Map<Method, Integer> sizes = new HashMap<>();

  private final Map<Method, String> names = new HashMap<>();
  private final Deque<Method> unwritten = new ArrayDeque<>();

  Translator(Lookups lookups) {
    this.lookups = lookups;
    this.effects = new Effects(members, lookups);
  }

  /** The internal name for a new class beside another. */
  static String newName(Class<?> neighbour, String purpose) {
    return Type.getInternalName(neighbour) + "$$" + purpose + "$" + NAMES.incrementAndGet();
  }

  /** Makes the form of a kernel's outermost method, and all that it calls. */
  Form translate(Method run) {
    if (!effects.canHaveForm(run)) {
      throw new LinkageError(
          "its launcher has no class file, or lies in a package that is not open");
    }
    effects.examineKernel(run);
    Map<Method, Form> forms = new HashMap<>();
    unwritten.add(run);
    names.put(run, newName(run.getDeclaringClass(), run.getName()));
    for (Method next = unwritten.poll(); next != null; next = unwritten.poll()) {
      forms.put(next, define(next));
    }
    if (isShareable()) {
      forms.forEach((method, form) -> form.share(method));
    }
    return requireNonNull(forms.get(run));
  }

  /** A form that tests for receivers knows only those of its own kernel. */
  private boolean isShareable() {
    return !effects.receivers.anyMatters();
  }

  /** The internal name of a method's form, which will exist once the kernel is translated. */
  String formOf(Method method) {
    Form shared = isShareable() ? Form.of(method) : null;
    if (shared != null) {
      return Type.getInternalName(shared.type());
    }
    return names.computeIfAbsent(
        method,
        unused -> {
          unwritten.add(method);
          return newName(method.getDeclaringClass(), method.getName());
        });
  }

  /** A new copy of a method's code, or null if it would have more than so many instructions. */
  @Nullable Body expandWithin(Method method, int instructions) {
    Body body =
        open.contains(method) || sizes.getOrDefault(method, 0) > instructions
            ? null
            : expand(method, false);
    return body == null || body.code.instructions.size() > instructions ? null : body;
  }

  private Body expand(Method method, boolean isCompact) {
    open.add(method);
    Body body = Expansion.of(this, method, isCompact);
    open.remove(method);
    sizes.putIfAbsent(method, body.code.instructions.size());
    return body;
  }

  /** One that is too long to be compiled is written again, in a way that is shorter but slower. */
  private Form define(Method method) {
    Class<?> owner = method.getDeclaringClass();
    String name = requireNonNull(names.get(method));
    try {
      for (boolean isCompact = false; ; isCompact = true) {
        Body body = expand(method, isCompact);
        StateMachine machine = new StateMachine(name, body, owner, isCompact);
        byte[] file =
            FormWriter.write(
                name, method, body, machine, isCompact ? Integer.MAX_VALUE : MAX_COMPILED_BYTES);
        if (file != null) {
          Form form =
              new Form(
                  Lookups.define(requireNonNull(lookups.in(owner)), file),
                  machine.lines,
                  machine.stateLines);
          form.register();
          return form;
        }
        if (isCompact) {
          throw new LinkageError(method + " is too long to be rewritten");
        }
      }
    } catch (AnalyzerException e) {
      throw new LinkageError(method + " cannot be rewritten: " + e.getMessage(), e);
    }
  }
}
