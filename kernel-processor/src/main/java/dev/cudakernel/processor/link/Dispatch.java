package dev.cudakernel.processor.link;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.OpenType;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the methods that a call may reach. A call on several classes becomes a test of the tag. */
final class Dispatch {
  private static final MethodId TO_STRING = new MethodId(Classes.OBJECT, "toString", "");

  private final Frame in;
  private final KnownMethods known;

  Dispatch(Frame in) {
    this.in = in;
    this.known = new KnownMethods(in);
  }

  void call(Stmt.Call call) {
    MethodId id = call.callee();
    Cell target = in.targetOf(call);
    if (id.isConstructor() && in.classes.isThrowable(id.owner())) {
      in.store(target, in.messages.exception(call));
      return;
    }
    if (in.statements.isDoomed && returns(call, String.class.getName())) {
      in.store(target, in.unions.of(Kind.Text.UNKNOWN));
      return;
    }
    List<Shaped> arguments = call.arguments().stream().map(a -> argument(call, a)).toList();
    if (call.virtual()) {
      onEachClass(call, arguments);
      return;
    }
    if (Jdk.makesText(id) && arguments.size() == 1) {
      callToString(call, 0, arguments.get(0));
    }
    Shaped result = known.call(id, arguments);
    if (result != null) {
      in.store(target, result);
    } else {
      in.calls.invoke(call, id, id, arguments);
    }
  }

  /**
   * Calls the {@code toString} of an object that becomes part of a string, for its effects and its
   * faults. The text is not wanted, so a method that has no translation is left out.
   */
  void callToString(Stmt step, int position, Shaped value) {
    Predicate<Kind> hasOwn =
        kind ->
            (kind instanceof Site || kind instanceof Kind.Value || kind instanceof Kind.Element)
                && in.classes
                    .bodies
                    .implementation(kind.className(), TO_STRING)
                    .filter(id -> !Jdk.has(id.owner()))
                    .isPresent();
    if (!in.statements.isDoomed && value.shape().kinds.stream().anyMatch(hasOwn)) {
      Stmt.Call call =
          in.activation.once(
              step,
              position,
              Stmt.Call.class,
              () -> new Stmt.Call(step.at(), null, TO_STRING, true, List.of()));
      Runnable calling = () -> onEachClass(call, List.of(in.unions.narrow(value, hasOwn)));
      in.statements.unlessRefused(() -> in.branch(in.unions.is(value, hasOwn), calling, () -> {}));
    }
  }

  /** Whether a call's result is declared to be of a type. */
  boolean returns(Stmt.Call call, String type) {
    return call.target() != null
        && call.target().type() instanceof OpenType declared
        && in.classes.isSubtype(declared.name(), type);
  }

  /** What makes an exception is followed even without the parts of its message. */
  private Shaped argument(Stmt.Call call, Expr argument) {
    return !(argument.type() instanceof Scalar)
            && in.messages.isLost(argument)
            && returns(call, Throwable.class.getName())
        ? in.unions.of(new Kind.Opaque(null))
        : in.operands.link(argument);
  }

  private void onEachClass(Stmt.Call call, List<Shaped> arguments) {
    MethodId id = call.callee();
    MethodId shared = sharedBy(arguments.get(0).shape().only(), id);
    if (shared != null) {
      in.calls.invoke(call, shared, shared, arguments);
      return;
    }
    if (!Jdk.allows(id)
        && arguments.get(0).shape().kinds.stream().anyMatch(Dispatch::isUnknownField)) {
      // For System.out.println, the method says more than the field does.
      throw Jdk.refuse(id, in.at);
    }
    Shaped receiver = in.operands.nonNull(in.operands.asDeclared(arguments.get(0), id.owner()));
    Map<Object, List<Kind>> groups = new LinkedHashMap<>();
    for (Kind kind : receiver.shape().kinds) {
      // A lambda may also have the marker interfaces of an intersection type.
      if (in.classes.mayBe(kind, id.owner()) || bodyOf(kind) != null) {
        Object group =
            kind instanceof Site || in.snapshots.isSnapshot(kind) ? kind.className() : kind.key();
        groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(kind);
      }
    }
    if (groups.isEmpty() && !receiver.shape().isNothing()) {
      throw Unlinkable.of(Problem.NO_SOURCE, in.at, receiver.shape().kinds.get(0).className());
    }
    List<Expr> conditions = new ArrayList<>();
    List<Runnable> choices = new ArrayList<>();
    groups.forEach(
        (group, kinds) -> {
          List<Shaped> narrowed = new ArrayList<>(arguments);
          narrowed.set(0, in.unions.narrow(receiver, kinds::contains));
          conditions.add(in.unions.is(receiver, kinds::contains));
          choices.add(() -> onOneKind(call, group, narrowed));
        });
    branch(call, conditions, choices);
  }

  /** The one method that a call reaches, whichever class the running JVM has chosen; or null. */
  private @Nullable MethodId sharedBy(@Nullable Kind receiver, MethodId called) {
    Set<Optional<MethodId>> methods = new HashSet<>();
    for (String type :
        receiver instanceof Kind.Opaque opaque ? opaque.classes() : List.<String>of()) {
      in.linker.inputs.add(new MethodId(type, called.name(), ""));
      methods.add(in.classes.bodies.implementation(type, called));
    }
    return methods.size() == 1 ? methods.iterator().next().orElse(null) : null;
  }

  private void branch(Stmt.Call call, List<Expr> conditions, List<Runnable> choices) {
    Cell target = in.targetOf(call);
    if (target != null && choices.size() > 1) {
      target.isShared = true;
    }
    in.branch(
        conditions,
        choices.stream().<Runnable>map(choice -> () -> in.attempt(call.target(), choice)).toList());
  }

  private static boolean isUnknownField(Kind kind) {
    return kind instanceof Kind.Opaque opaque
        && opaque.reason() != null
        && opaque.reason().problem() == Problem.NON_CONSTANT_FIELD;
  }

  private static @Nullable MethodId bodyOf(Kind kind) {
    return kind instanceof Kind.Value value ? value.form().body() : null;
  }

  /** A constant of an enum may have a body, and so a class, of its own. */
  private void onOneKind(Stmt.Call call, Object group, List<Shaped> arguments) {
    Shaped self = arguments.get(0);
    Kind kind = self.shape().kinds.get(0);
    if (!(kind instanceof Kind.Value value && value.isEnum())
        || (Set.of("ordinal", "compareTo", "equals").contains(call.callee().name())
            && Jdk.has(call.callee().owner()))) {
      onOneClass(call, group, kind.className(), arguments);
      return;
    }
    Expr ordinal = in.unions.partOf(self, value, 0).folded();
    Map<String, Expr> classes = new LinkedHashMap<>();
    for (int i = 0; i < requireNonNull(value.form().constants()).size(); i++) {
      Expr chosen = Exprs.binary(BinaryOp.EQUAL, ordinal, Constant.of(i));
      String type = in.classes.classOf(value.form(), i);
      if (!chosen.equals(Constant.FALSE) && in.classes.isSubtype(type, call.callee().owner())) {
        classes.merge(type, chosen, Exprs::or);
      }
    }
    branch(
        call,
        List.copyOf(classes.values()),
        classes.keySet().stream()
            .<Runnable>map(type -> () -> onOneClass(call, type, type, arguments))
            .toList());
  }

  private void onOneClass(Stmt.Call call, Object group, String type, List<Shaped> arguments) {
    MethodId called = call.callee();
    Kind kind = arguments.get(0).shape().kinds.get(0);
    MethodId lambda = bodyOf(kind);
    boolean isArray = type.endsWith("[]");
    if (!isArray) {
      in.linker.inputs.add(new MethodId(type, called.name(), ""));
    }
    MethodId id =
        in.classes.bodies.implementation(isArray ? Classes.OBJECT : type, called).orElse(lambda);
    Shaped result = known.call(id == null ? called : id, type, arguments);
    if (result != null) {
      in.store(in.targetOf(call), result);
    } else if (id == null) {
      throw Unlinkable.of(Problem.NO_SOURCE, in.at, new MethodId(type, called.name(), ""));
    } else {
      in.calls.invoke(call, List.of(group, id), id, arguments);
    }
  }
}
