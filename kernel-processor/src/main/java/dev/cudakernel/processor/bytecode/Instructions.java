package dev.cudakernel.processor.bytecode;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.BinaryOp;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.ObjectOp;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Lowers the instructions of a block. It handles locals, the stack and jumps itself. */
final class Instructions {
  private final Code code;
  private final Steps steps;
  private final OperandStack stack;
  private final Webs webs;
  private final Map<Integer, Problem> handlers;
  private final Arithmetic arithmetic;
  private final ArrayInstructions arrays;
  private final FieldInstructions fields;
  private final CallInstructions calls;
  private final DynamicCalls dynamicCalls;

  /** The variables that are assigned more than once. */
  private final Set<Variable> changing = new HashSet<>();

  Instructions(BytecodeMethods methods, Code code, Steps steps, OperandStack stack) {
    this.code = code;
    this.steps = steps;
    this.stack = stack;
    this.webs = new Webs(code);
    this.handlers = Handlers.entries(code);
    this.arithmetic = new Arithmetic(steps, stack);
    this.arrays = new ArrayInstructions(code, steps, stack);
    this.fields = new FieldInstructions(methods, code.member, steps, stack);
    this.calls = new CallInstructions(methods, code.member, steps, stack);
    this.dynamicCalls = new DynamicCalls(methods, code.member, steps, stack);
  }

  /** Declares the method's parameters, and copies those that its code uses as another type. */
  List<Variable> parameters() {
    List<Variable> parameters = new ArrayList<>();
    for (String descriptor : code.member.parameters()) {
      Webs.Web web = webs.parameter(parameters.size());
      Variable parameter =
          steps.out.variable(
              web.name == null ? "argument" : web.name, Descriptors.type(descriptor));
      parameters.add(parameter);
      if (web.isStoredOnce() || web.type().equals(parameter.type())) {
        web.value = new Expr.Read(parameter);
        if (!web.isStoredOnce()) {
          changing.add(parameter);
        }
      } else {
        store(web, new Expr.Read(parameter));
      }
    }
    return parameters;
  }

  /** Emits a block's statements, and gives its node the test that picks among its successors. */
  void lower(Code.Block block, Node node) {
    for (int i = block.start; i < block.end; i++) {
      steps.at = code.at(i);
      Problem problem = handlers.get(i);
      if (problem != null) {
        steps.refuse(Scalar.VOID, problem);
      }
      int opcode = code.get(i).getOpcode();
      if (opcode >= Opcodes.LCMP
          && opcode <= Opcodes.DCMPG
          && i == block.end - 2
          && isTestOfZero(code.get(i + 1).getOpcode())) {
        BinaryOp test = Conditions.TESTS.get(code.get(i + 1).getOpcode() - Opcodes.IFEQ);
        node.test = Exprs.opposite(arithmetic.compare(opcode, test));
        return;
      } else if ((opcode >= Opcodes.IFEQ && opcode <= Opcodes.IF_ACMPNE)
          || opcode >= Opcodes.IFNULL) {
        node.test = Exprs.opposite(jumpCondition(opcode));
      } else if (opcode == Opcodes.TABLESWITCH || opcode == Opcodes.LOOKUPSWITCH) {
        choose(code.get(i), node);
      } else if (opcode > Opcodes.NOP) {
        lower(i, code.get(i));
      }
    }
  }

  private static boolean isTestOfZero(int opcode) {
    return opcode >= Opcodes.IFEQ && opcode <= Opcodes.IFLE;
  }

  private Expr jumpCondition(int opcode) {
    Expr top = stack.pop();
    if (isTestOfZero(opcode)) {
      return Conditions.compare(Conditions.TESTS.get(opcode - Opcodes.IFEQ), top, Conditions.ZERO);
    } else if (opcode <= Opcodes.IF_ICMPLE) {
      return Conditions.compare(Conditions.TESTS.get(opcode - Opcodes.IF_ICMPEQ), stack.pop(), top);
    }
    Expr holds =
        opcode >= Opcodes.IFNULL
            ? steps.isNull(top)
            : steps.operate(Scalar.BOOLEAN, ObjectOp.SAME, List.of(), stack.pop(), top);
    return opcode == Opcodes.IFNULL || opcode == Opcodes.IF_ACMPEQ ? holds : Exprs.opposite(holds);
  }

  private void choose(AbstractInsnNode instruction, Node node) {
    List<Integer> keys =
        instruction instanceof TableSwitchInsnNode table
            ? IntStream.rangeClosed(table.min, table.max).boxed().toList()
            : ((LookupSwitchInsnNode) instruction).keys;
    if (stack.peek(0) instanceof Operand.SwitchKey key) {
      stack.take();
      List<Node> targets = node.successors;
      node.test = key.ordinal();
      node.keys = List.copyOf(key.map().keys().keySet());
      node.successors = new ArrayList<>(List.of(targets.get(keys.indexOf(0) + 1)));
      key.map()
          .keys()
          .values()
          .forEach(each -> node.successors.add(targets.get(keys.indexOf(each) + 1)));
      // A case that no constant leads to still has its block, which must be reached to be lowered.
      node.successors.addAll(
          targets.stream().filter(each -> !node.successors.contains(each)).toList());
    } else {
      node.test = stack.pop(Scalar.INT);
      node.keys = keys;
    }
  }

  private void lower(int index, AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof FieldInsnNode field) {
      fields.lower(field);
    } else if (instruction instanceof MethodInsnNode call) {
      calls.lower(call);
    } else if (instruction instanceof InvokeDynamicInsnNode call) {
      dynamicCalls.lower(call);
    } else if (instruction instanceof IincInsnNode step) {
      Webs.Web web = webs.at(index);
      store(
          web,
          Exprs.binary(
              step.incr < 0 ? BinaryOp.SUBTRACT : BinaryOp.ADD,
              requireNonNull(web.value),
              Constant.of(Math.abs(step.incr))));
    } else if (opcode <= Opcodes.LDC) {
      constant(instruction);
    } else if (opcode <= Opcodes.ALOAD) {
      stack.push(requireNonNull(webs.at(index).value));
    } else if (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE) {
      store(webs.at(index), stack.pop());
    } else if (opcode >= Opcodes.POP && opcode <= Opcodes.SWAP) {
      shuffle(index, opcode);
    } else if (opcode >= Opcodes.IADD && opcode <= Opcodes.DCMPG) {
      arithmetic.lower(opcode);
    } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      Type result = Descriptors.type(Descriptors.result(code.member.method().desc));
      steps.out.add(new Stmt.Return(steps.at, result == Scalar.VOID ? null : stack.pop(result)));
    } else {
      other(index, instruction);
    }
  }

  private void other(int index, AbstractInsnNode instruction) {
    switch (instruction.getOpcode()) {
      case Opcodes.GOTO -> {}
      case Opcodes.JSR, Opcodes.RET -> steps.refuse(Scalar.VOID, Problem.TRY);
      case Opcodes.NEW -> stack.push(new Operand.Unbuilt(index));
      case Opcodes.ATHROW -> steps.perform(ObjectOp.THROW, List.of(), stack.pop());
      case Opcodes.CHECKCAST -> {
        if (!Lambdas.isCastToSerializable((TypeInsnNode) instruction)) {
          stack.push(steps.cast(stack.pop(), typeOperand(instruction)));
        }
      }
      case Opcodes.INSTANCEOF ->
          stack.push(
              steps.operate(
                  Scalar.BOOLEAN,
                  ObjectOp.INSTANCE_OF,
                  List.of(Descriptors.typeName(typeOperand(instruction))),
                  stack.pop()));
      case Opcodes.MONITORENTER -> {
        stack.take();
        steps.refuse(Scalar.VOID, Problem.SYNCHRONIZED);
      }
      case Opcodes.MONITOREXIT -> stack.take();
      default -> arrays.lower(index, instruction);
    }
  }

  private static String typeOperand(AbstractInsnNode instruction) {
    return Descriptors.ofOperand(((TypeInsnNode) instruction).desc);
  }

  private void constant(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    Integer whole = Code.intConstant(instruction);
    if (whole != null) {
      stack.push(Constant.of(whole));
    } else if (instruction instanceof LdcInsnNode load) {
      stack.push(DynamicCalls.constant(steps, load.cst));
    } else if (opcode == Opcodes.ACONST_NULL) {
      stack.push(steps.operate(Descriptors.ANY, ObjectOp.NULL, List.of()));
    } else if (opcode <= Opcodes.LCONST_1) {
      stack.push(Exprs.convert(Constant.of(opcode - Opcodes.LCONST_0), Scalar.LONG));
    } else if (opcode <= Opcodes.FCONST_2) {
      stack.push(Exprs.convert(Constant.of(opcode - Opcodes.FCONST_0), Scalar.FLOAT));
    } else {
      stack.push(Exprs.convert(Constant.of(opcode - Opcodes.DCONST_0), Scalar.DOUBLE));
    }
  }

  private void store(Webs.Web web, Expr value) {
    String name = web.name == null ? "local" : web.name;
    if (web.isStoredOnce()) {
      // The store comes before every load, so the variable may have the value's own type.
      boolean isCopy =
          web.name == null
              && value instanceof Expr.Read read
              && !changing.contains(read.variable());
      // Kotlin marks each inlined body with a local that nothing loads.
      web.value =
          isCopy || (name.startsWith("$i$") && value instanceof Constant)
              ? value
              : steps.out.typed(steps.at, name, value.type(), value);
      return;
    }
    Expr held = web.value == null ? new Expr.Read(steps.out.variable(name, web.type())) : web.value;
    web.value = held;
    Variable variable = ((Expr.Read) held).variable();
    changing.add(variable);
    stack.beforeAssignment(variable);
    steps.out.add(new Stmt.Assign(steps.at, variable, Conditions.as(variable.type(), value)));
  }

  private void shuffle(int index, int opcode) {
    if (opcode == Opcodes.SWAP) {
      Operand top = stack.take();
      Operand below = stack.take();
      stack.push(top);
      stack.push(below);
    } else if (opcode <= Opcodes.POP2) {
      for (int left = count(index, 0, opcode == Opcodes.POP ? 1 : 2); left > 0; left--) {
        stack.discard();
      }
    } else {
      // The six instructions copy one or two words, beneath none, one or two.
      int copied = count(index, 0, 1 + (opcode - Opcodes.DUP) / 3);
      stack.duplicate(copied, count(index, copied, (opcode - Opcodes.DUP) % 3));
    }
  }

  /** How many values, from a depth of the stack on, fill so many words. */
  private int count(int index, int depth, int words) {
    return words == 2 && code.onStack(index, depth).getSize() == 2 ? 1 : words;
  }
}
