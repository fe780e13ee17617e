package dev.cudakernel.processor.bytecode;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.ObjectOp;
import dev.cudakernel.processor.ir.OpenType;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Lowers {@code invokedynamic} to what the JDK's bootstrap methods would link it to. */
final class DynamicCalls {
  private static final char ARGUMENT = 1;
  private static final char CONSTANT = 2;

  private final BytecodeMethods methods;
  private final Member member;
  private final Steps steps;
  private final OperandStack stack;
  private final Calls calls;

  DynamicCalls(BytecodeMethods methods, Member member, Steps steps, OperandStack stack) {
    this.methods = methods;
    this.member = member;
    this.steps = steps;
    this.stack = stack;
    this.calls = new Calls(methods, steps, stack::beforeWrite);
  }

  /** A constant of the class file's pool. */
  static Operand constant(Steps steps, Object constant) {
    if (constant instanceof Number) {
      return new Operand.Computed(Exprs.constant(constant));
    } else if (constant instanceof String text) {
      return Operand.Text.of(text);
    } else if (constant instanceof org.objectweb.asm.Type type
        && type.getSort() != org.objectweb.asm.Type.METHOD) {
      return new Operand.ClassLiteral(type.getDescriptor());
    }
    Type type =
        constant instanceof ConstantDynamic dynamic
            ? Descriptors.type(dynamic.getDescriptor())
            : Descriptors.ANY;
    return new Operand.Computed(
        requireNonNull(
            steps.refuse(type, Problem.UNSUPPORTED, "a method handle or a dynamic constant")));
  }

  /** An operand of a concatenation, with the descriptor that says how it is printed. */
  static Operand.Text asText(Steps steps, Operand operand, String descriptor) {
    return operand instanceof Operand.Text text
        ? text
        : Operand.Text.of(
            steps.out.snapshot(
                steps.at,
                "piece",
                Conditions.as(Descriptors.type(descriptor), steps.valueOf(operand))));
  }

  void lower(InvokeDynamicInsnNode call) {
    List<String> parameters = Descriptors.parameters(call.desc);
    Type result = Descriptors.type(Descriptors.result(call.desc));
    switch (call.bsm.getOwner()) {
      case "java/lang/invoke/StringConcatFactory" -> concatenate(call, parameters);
      case "java/lang/invoke/LambdaMetafactory" ->
          stack.push(
              new Lambdas(methods, member, call, steps.at).make(steps, stack.pop(parameters)));
      case "java/lang/runtime/ObjectMethods" -> {
        List<Expr> values = stack.pop(parameters);
        stack.push(
            call.name.equals("equals")
                ? equal(call, values)
                : steps.refuse(result, Problem.UNSUPPORTED, member.id()));
      }
      case "java/lang/runtime/SwitchBootstraps" ->
          stack.push(firstMatch(call, stack.pop(parameters)));
      default -> {
        stack.pop(parameters);
        stack.push(
            steps.refuse(
                result,
                Problem.UNSUPPORTED,
                "a call that " + Descriptors.binaryName(call.bsm.getOwner()) + " links"));
      }
    }
  }

  private void concatenate(InvokeDynamicInsnNode call, List<String> parameters) {
    Deque<Operand> operands = new ArrayDeque<>();
    parameters.forEach(unused -> operands.push(stack.take()));
    String recipe =
        call.bsmArgs.length == 0
            ? String.valueOf(ARGUMENT).repeat(parameters.size())
            : (String) call.bsmArgs[0];
    Operand.Text text = Operand.Text.of("");
    int constants = 0;
    int start = 0;
    for (int i = 0; i < recipe.length(); i++) {
      char mark = recipe.charAt(i);
      if (mark == ARGUMENT || mark == CONSTANT) {
        text = text.plus(Operand.Text.of(recipe.substring(start, i)));
        if (mark == CONSTANT) {
          text = text.plus(Operand.Text.of(String.valueOf(call.bsmArgs[++constants])));
        } else {
          String descriptor = parameters.get(parameters.size() - operands.size());
          text = text.plus(asText(steps, operands.pop(), descriptor));
        }
        start = i + 1;
      }
    }
    stack.push(text.plus(Operand.Text.of(recipe.substring(start))));
  }

  /** As Record.equals defines it: floats by their bits, and references by their own equals. */
  private Expr equal(InvokeDynamicInsnNode call, List<Expr> values) {
    stack.beforeWrite();
    Location at = steps.at;
    String type = Descriptors.parameters(call.desc).get(0);
    Expr self = steps.out.reusable(at, "self", values.get(0));
    Expr given = steps.out.reusable(at, "other", values.get(1));
    Variable result = steps.out.variable("equal", Scalar.BOOLEAN);
    Label label = steps.out.label("equals");
    steps.out.add(new Stmt.Assign(at, result, Constant.FALSE));
    List<Stmt> body =
        steps.out.nested(
            () -> {
              leaveUnless(
                  label,
                  steps.operate(
                      Scalar.BOOLEAN,
                      ObjectOp.INSTANCE_OF,
                      List.of(Descriptors.typeName(type)),
                      given));
              Expr other = steps.cast(given, type);
              for (int i = 2; i < call.bsmArgs.length; i++) {
                leaveUnless(label, same((Handle) call.bsmArgs[i], self, other));
              }
              steps.out.add(new Stmt.Assign(at, result, Constant.TRUE));
            });
    steps.out.add(new Stmt.Block(at, label, body));
    return new Expr.Read(result);
  }

  private void leaveUnless(Label label, Expr condition) {
    steps.out.add(
        new Stmt.If(
            steps.at,
            Exprs.opposite(condition),
            List.of(new Stmt.Break(steps.at, label)),
            List.of()));
  }

  private Expr same(Handle field, Expr self, Expr other) {
    String descriptor = field.getDesc();
    Type type = Descriptors.type(descriptor);
    List<String> names = List.of(Descriptors.binaryName(field.getOwner()), field.getName());
    List<Expr> both =
        List.of(
            steps.operate(type, ObjectOp.GET, names, self),
            steps.operate(type, ObjectOp.GET, names, other));
    if (!(type instanceof Scalar scalar)) {
      // Objects.equals would first compare the references, which values on a GPU do not have.
      Variable same = steps.out.variable("same", Scalar.BOOLEAN);
      MethodInsnNode equals =
          new MethodInsnNode(
              Opcodes.INVOKEVIRTUAL, Descriptors.OBJECT, "equals", "(Ljava/lang/Object;)Z");
      Expr isNull = steps.isNull(both.get(0));
      List<Stmt> ifNull =
          steps.out.nested(
              () -> steps.out.add(new Stmt.Assign(steps.at, same, steps.isNull(both.get(1)))));
      List<Stmt> otherwise =
          steps.out.nested(
              () ->
                  steps.out.add(
                      new Stmt.Assign(steps.at, same, requireNonNull(calls.call(equals, both)))));
      steps.out.add(new Stmt.If(steps.at, isNull, ifNull, otherwise));
      return new Expr.Read(same);
    } else if (!scalar.isFloating()) {
      return Exprs.binary(BinaryOp.EQUAL, both.get(0), both.get(1));
    }
    MethodInsnNode compare =
        new MethodInsnNode(
            Opcodes.INVOKESTATIC,
            Boxes.classOf(descriptor),
            "compare",
            "(" + descriptor + descriptor + ")I");
    return Exprs.binary(BinaryOp.EQUAL, requireNonNull(calls.call(compare, both)), Conditions.ZERO);
  }

  /** The number of the first label that a value matches, from a given one on. For null it is -1. */
  private Expr firstMatch(InvokeDynamicInsnNode call, List<Expr> values) {
    if (values.get(0).type() instanceof Scalar) {
      return requireNonNull(
          steps.refuse(Scalar.INT, Problem.UNSUPPORTED, "a switch with primitive patterns"));
    }
    Expr value = steps.out.reusable(steps.at, "selector", values.get(0));
    Expr from = steps.out.reusable(steps.at, "restart", values.get(1));
    Variable number = steps.out.variable("match", Scalar.INT);
    List<Stmt> rest = List.of(new Stmt.Assign(steps.at, number, Constant.of(call.bsmArgs.length)));
    for (int i = call.bsmArgs.length - 1; i >= 0; i--) {
      Constant own = Constant.of(i);
      Object label = call.bsmArgs[i];
      List<Stmt> later = rest;
      rest =
          steps.out.nested(
              () -> {
                Expr matches =
                    Exprs.binary(
                        BinaryOp.AND_THEN,
                        Exprs.binary(BinaryOp.LESS_OR_EQUAL, from, own),
                        matches(call, label, value));
                steps.out.add(
                    new Stmt.If(
                        steps.at, matches, List.of(new Stmt.Assign(steps.at, number, own)), later));
              });
    }
    steps.out.add(
        new Stmt.If(
            steps.at,
            steps.isNull(value),
            List.of(new Stmt.Assign(steps.at, number, Constant.of(-1))),
            rest));
    return new Expr.Read(number);
  }

  private Expr matches(InvokeDynamicInsnNode call, Object label, Expr value) {
    if (label instanceof org.objectweb.asm.Type type
        && Descriptors.isReference(type.getDescriptor())) {
      return steps.operate(
          Scalar.BOOLEAN, ObjectOp.INSTANCE_OF, List.of(type.getClassName()), value);
    } else if (label instanceof String name && call.name.equals("enumSwitch")) {
      return isConstant(
          Descriptors.typeName(Descriptors.parameters(call.desc).get(0)), name, value);
    } else if (label instanceof ConstantDynamic described
        && described.getDescriptor().equals("Ljava/lang/Enum$EnumDesc;")
        && described.getBootstrapMethodArgument(1) instanceof ConstantDynamic type) {
      return isConstant(
          (String) type.getBootstrapMethodArgument(1),
          (String) described.getBootstrapMethodArgument(2),
          value);
    }
    String primitive =
        value.type() instanceof OpenType open
            ? Boxes.primitiveIn(Descriptors.ofOperand(Descriptors.internalName(open.name())))
                .orElse("")
            : "";
    if (label instanceof Integer number && Set.of("B", "S", "C", "I").contains(primitive)) {
      return Exprs.binary(
          BinaryOp.EQUAL,
          requireNonNull(calls.call(Boxes.unboxing(primitive), List.of(value))),
          Constant.of(number));
    }
    return requireNonNull(
        steps.refuse(
            Scalar.BOOLEAN, Problem.UNSUPPORTED, "a switch with patterns and the label " + label));
  }

  private Expr isConstant(String type, String name, Expr value) {
    Expr constant =
        new Expr.StaticValue(steps.at, MethodId.ofField(type, name), new OpenType(type));
    return steps.operate(Scalar.BOOLEAN, ObjectOp.SAME, List.of(), value, constant);
  }
}
