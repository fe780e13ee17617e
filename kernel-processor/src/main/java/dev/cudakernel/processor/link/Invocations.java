package dev.cudakernel.processor.link;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.diagnostic.Finding.Step;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.Origin;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Thrown;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Links the call of one method. The fields of an object are variables of the function that it lives
 * in, so a method that takes or returns one is inlined. Any other stays a function.
 */
final class Invocations {
  /** The most statements that are inlined into one function. */
  private static final int MAX_INLINED = 200_000;

  /** How deep refused methods are inlined, to see whether their constant arguments mend them. */
  private static final int MAX_RETRIES = 8;

  private static final Thrown OVERFLOW = new Thrown(StackOverflowError.class.getName(), null);
  private static final Thrown UNREACHABLE = new Thrown(InternalError.class.getName(), null);

  private final Frame in;
  private int inlined;
  private int retries;

  Invocations(Frame in) {
    this.in = in;
  }

  void startPass() {
    inlined = 0;
  }

  /** {@code key} tells apart the methods that one call may reach. */
  void invoke(Stmt.Call call, Object key, MethodId id, List<Shaped> arguments) {
    if (!in.flow.isReachable()) {
      return;
    }
    Body body = in.linker.find(id, in.at);
    if (in.linker.open.overflowsWith(id)) {
      in.fault(Constant.TRUE, OVERFLOW, List.of(), false);
      return;
    }
    Function callee = body.function();
    if (id.isConstructor()
        && callee.result() == Scalar.VOID
        && arguments.size() + 1 == callee.parameters().size()) {
      construct(call, body, arguments);
    } else if (arguments.stream().anyMatch(argument -> argument.shape().isLocal)
        || in.dispatch.returns(call, Throwable.class.getName())
        || computesAConstant(callee, arguments)) {
      inline(call, key, body, arguments, in.targetOf(call));
    } else {
      call(call, key, body, arguments);
    }
  }

  /** A call would hide such a result, which may be the length of an array. */
  private static boolean computesAConstant(Function callee, List<Shaped> arguments) {
    return callee.result() == Scalar.INT
        && callee.body().size() == 1
        && callee.body().get(0) instanceof Stmt.Return
        && !arguments.isEmpty()
        && arguments.stream().allMatch(argument -> argument.shape().constant != null);
  }

  private void construct(Stmt.Call call, Body constructor, List<Shaped> arguments) {
    String type = call.callee().owner();
    Site site = in.objects.allocate(call);
    Shaped object = in.unions.of(site);
    List<Shaped> all = Stream.concat(Stream.of(object), arguments.stream()).toList();
    inline(call, constructor.function().id(), constructor, all, null);
    in.store(
        in.targetOf(call),
        in.linker.hasIdentity(type) ? object : in.objects.freeze(site, field -> field));
  }

  private void call(Stmt.Call call, Object key, Body body, List<Shaped> given) {
    List<Variable> parameters = body.function().parameters();
    List<Shaped> arguments = new ArrayList<>(given);
    for (int i = 0; i < given.size() && given.size() == parameters.size(); i++) {
      arguments.set(i, in.operands.asDeclared(given.get(i), parameters.get(i).type()));
    }
    if (!in.flow.isReachable()) {
      return;
    }
    List<Shape> shapes = arguments.stream().map(argument -> argument.shape().general()).toList();
    Instance callee = in.linker.instance(body, shapes, in.at);
    Cell target = in.targetOf(call);
    boolean retry =
        !callee.isComplete()
            && body.complete()
            && retries < MAX_RETRIES
            && arguments.stream().anyMatch(argument -> argument.shape().hasConstants);
    if (retry || (callee.result().isLocal && target != null)) {
      retries += retry ? 1 : 0;
      inline(call, key, body, arguments, target);
      retries -= retry ? 1 : 0;
      return;
    }
    in.callees.add(new Instance.Callee(chainTo(body.function().id()), callee));
    List<Expr> values = arguments.stream().map(Shaped::expr).toList();
    in.produce(
        callee.result().isNothing() ? null : target,
        callee.result(),
        result -> new Stmt.Call(in.here(), result, callee.function().id(), false, values));
    if (!callee.isComplete()) {
      in.report(null);
      if (target != null) {
        in.spoil(target, requireNonNull(call.target()).type(), null);
      }
    } else if (!callee.returns()) {
      // This tells the later passes what the linker knows: that no path goes on from here.
      in.fault(Constant.TRUE, UNREACHABLE, List.of(), false);
    }
  }

  private List<Step> chainTo(MethodId callee) {
    Step step = new Step(in.activation.function.id(), callee, in.at);
    return Stream.concat(in.activation.chain.stream(), Stream.of(step)).toList();
  }

  private void inline(
      Stmt.Call call, Object key, Body body, List<Shaped> arguments, @Nullable Cell target) {
    Function function = body.function();
    List<Stmt> statements = function.statements();
    inlined += statements.size() + 1;
    if (inlined > MAX_INLINED) {
      throw Linker.tooLarge(
          in,
          "the helpers that work on objects grow past "
              + MAX_INLINED
              + " statements when inlined"
              + in.linker.open.remarkOnRecursion());
    }
    Activation caller = in.activation;
    Location at = in.at;
    Supplier<Activation> maker =
        () ->
            new Activation(
                in, function, chainTo(function.id()), new Origin(function.id(), in.here()));
    Activation callee = caller.once(call, key, Activation.class, maker);
    callee.result = target;
    callee.buildsException =
        in.statements.isDoomed && in.dispatch.returns(call, Throwable.class.getName());
    callee.lost.clear();
    long returns = statements.stream().filter(Stmt.Return.class::isInstance).count();
    boolean endsInReturn =
        returns == 1 && function.body().get(function.body().size() - 1) instanceof Stmt.Return;
    Label exit = returns == 0 || endsInReturn ? null : new Label(-1, function.id().name());
    callee.exit = exit == null ? null : callee.label(exit);
    in.linker.enter(function.id(), at);
    try {
      if (arguments.size() == function.parameters().size()) {
        for (int i = 0; i < arguments.size(); i++) {
          Variable parameter = function.parameters().get(i);
          String what = "'" + parameter.name() + "'";
          in.store(
              callee.cellOf(parameter), in.operands.fit(arguments.get(i), parameter.type(), what));
        }
      }
      in.activation = callee;
      in.admit(body);
      if (callee.exit == null) {
        in.statements.all(function.body());
      } else {
        in.at = function.at();
        in.statements.block(callee.exit, () -> in.statements.all(function.body()));
      }
    } finally {
      in.linker.open.leave();
      in.activation = caller;
      in.at = at;
    }
  }
}
