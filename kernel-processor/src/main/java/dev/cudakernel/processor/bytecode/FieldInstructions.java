package dev.cudakernel.processor.bytecode;

import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.ObjectOp;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Type;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;

/** Lowers the instructions that read and write fields. */
final class FieldInstructions {
  private static final String ASSERTIONS_OFF = "$assertionsDisabled";

  private final BytecodeMethods methods;
  private final Member member;
  private final Steps steps;
  private final OperandStack stack;

  FieldInstructions(BytecodeMethods methods, Member member, Steps steps, OperandStack stack) {
    this.methods = methods;
    this.member = member;
    this.steps = steps;
    this.stack = stack;
  }

  void lower(FieldInsnNode use) {
    String owner = methods.hierarchy.ownerOf(use);
    List<String> names = List.of(Descriptors.binaryName(owner), use.name);
    Type type = Descriptors.type(use.desc);
    switch (use.getOpcode()) {
      case Opcodes.GETFIELD -> stack.push(steps.operate(type, ObjectOp.GET, names, stack.pop()));
      case Opcodes.PUTFIELD -> {
        Expr value = stack.pop(type);
        steps.perform(ObjectOp.PUT, names, stack.pop(), value);
      }
      case Opcodes.GETSTATIC -> read(owner, use.name, type);
      default -> {
        Expr value = stack.pop(type);
        if (!isInitializer() || !owner.equals(member.owner().name)) {
          steps.refuse(Scalar.VOID, Problem.MUTABLE_STATIC, use.name);
        } else if (!use.name.equals(ASSERTIONS_OFF)) {
          steps.perform(ObjectOp.PUT_STATIC, names, value);
        }
      }
    }
  }

  private boolean isInitializer() {
    return member.method().name.equals("<clinit>");
  }

  private void read(String owner, String name, Type type) {
    if (name.equals(ASSERTIONS_OFF)) {
      stack.push(Exprs.opposite(assertionsOn(methods.files.topLevel(member.owner()))));
      return;
    } else if (owner.equals("kotlin/_Assertions") && name.equals("ENABLED")) {
      stack.push(assertionsOn(owner));
      return;
    }
    Operand known =
        owner.equals(member.owner().name) ? null : methods.switchMaps.inField(member, owner, name);
    FieldNode field =
        methods.hierarchy.file(owner).flatMap(file -> Hierarchy.field(file, name)).orElse(null);
    if (known != null) {
      stack.push(known);
    } else if (field != null
        && field.value != null
        && Descriptors.has(field.access, Opcodes.ACC_FINAL)) {
      stack.push(DynamicCalls.constant(steps, field.value));
    } else {
      Expr value =
          new Expr.StaticValue(
              steps.at, MethodId.ofField(Descriptors.binaryName(owner), name), type);
      stack.push(isInitializer() ? steps.out.snapshot(steps.at, name, value) : value);
    }
  }

  /** The JDK's assertions test the JDK, and -ea leaves them off. */
  static Expr assertionsOn(String topLevelClass) {
    return ClassFiles.isInJdk(topLevelClass)
        ? Constant.FALSE
        : new Expr.AssertionsOn(Descriptors.binaryName(topLevelClass));
  }
}
