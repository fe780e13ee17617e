package dev.cudakernel.runtime.internal.resumable;

import dev.cudakernel.internal.Activation;
import dev.cudakernel.internal.Scheduler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A copy of a method's code, with its callees inlined, on its way to a resumable form. */
final class Body {
  /** Stands for the name of the form that the code will end up in. */
  static final String OWN_FORM = "own form";

  /** The code of a static method, which takes any receiver first. */
  final MethodNode code;

  /** Whether the code uses something that is not public, and so must stay in its package. */
  boolean needsItsPackage;

  /** A place where the thread stops, to go on later with the next instruction. */
  static final class Suspension extends InsnNode {
    Suspension() {
      super(Opcodes.NOP);
    }
  }

  /** A call of a static method that will also be passed the activation and the scheduler. */
  static final class Service extends MethodInsnNode {
    Service(String owner, String name, Type result, Type... parameters) {
      super(Opcodes.INVOKESTATIC, owner, name, Type.getMethodDescriptor(result, parameters), false);
    }

    /** One of the methods of {@link Activation}. */
    Service(String name, Type result, Type... parameters) {
      this(Type.getInternalName(Activation.class), name, result, parameters);
    }

    static String completed(String descriptor) {
      return descriptor.replace(
          ")", Type.getDescriptor(Activation.class) + Type.getDescriptor(Scheduler.class) + ")");
    }
  }

  /** The start of a source line, with the stack frames that it stands for, innermost first. */
  static final class Line extends LineNumberNode {
    final List<StackTraceElement> frames = new ArrayList<>();

    Line(LabelNode start, List<StackTraceElement> frames) {
      super(0, start);
      this.frames.addAll(frames);
    }
  }

  Body(MethodNode code) {
    this.code = code;
  }

  /** The types that a method takes, with any receiver. */
  static Type[] parametersOf(Method method) {
    return Stream.concat(
            Modifier.isStatic(method.getModifiers())
                ? Stream.empty()
                : Stream.of(method.getDeclaringClass()),
            Stream.of(method.getParameterTypes()))
        .map(Type::getType)
        .toArray(Type[]::new);
  }

  static InsnList listOf(AbstractInsnNode... instructions) {
    InsnList list = new InsnList();
    Stream.of(instructions).forEach(list::add);
    return list;
  }

  static boolean isReference(Type type) {
    return type.getSort() >= Type.ARRAY;
  }

  static int sizeOf(Type[] types) {
    return Stream.of(types).mapToInt(Type::getSize).sum();
  }

  /** Code that pushes values of these types, which lie in the variables from {@code first} on. */
  static InsnList loads(Type[] types, int first) {
    InsnList all = new InsnList();
    int variable = first;
    for (Type type : types) {
      all.add(new VarInsnNode(type.getOpcode(Opcodes.ILOAD), variable));
      variable += type.getSize();
    }
    return all;
  }

  /** Code that takes such values off the stack, into those variables. */
  static InsnList stores(Type[] types, int first) {
    InsnList all = new InsnList();
    int variable = first;
    for (Type type : types) {
      all.insert(new VarInsnNode(type.getOpcode(Opcodes.ISTORE), variable));
      variable += type.getSize();
    }
    return all;
  }

  /** Gives each variable a number that is so much higher. */
  void shiftVariables(int distance) {
    for (AbstractInsnNode instruction : code.instructions) {
      if (instruction instanceof VarInsnNode access) {
        access.var += distance;
      } else if (instruction instanceof IincInsnNode increment) {
        increment.var += distance;
      }
    }
    code.localVariables.forEach(variable -> variable.index += distance);
    code.maxLocals += distance;
  }

  static boolean isReturn(AbstractInsnNode instruction) {
    return instruction.getOpcode() >= Opcodes.IRETURN && instruction.getOpcode() <= Opcodes.RETURN;
  }
}
