package dev.cudakernel.runtime.internal.resumable;

import dev.cudakernel.internal.Bootstraps;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Makes a method's instructions fit to run in another class of its package. */
final class Relocation {
  private static final Handle MEMBER = bootstrap("member");
  private static final Handle INITIALIZER = bootstrap("initializer");
  private static final Handle LAMBDA = bootstrap("lambda");

  /** The name of a form's static methods that each call a constructor. */
  static final String FACTORY = "new$";

  private final Members members;
  private final Body body;
  private final Class<?> original;
  private final InsnList code;

  Relocation(Members members, Body body, Class<?> original) {
    this.members = members;
    this.body = body;
    this.original = original;
    this.code = body.code.instructions;
  }

  private static Handle bootstrap(String name) {
    Method method =
        Stream.of(Bootstraps.class.getMethods())
            .filter(each -> each.getName().equals(name))
            .findAny()
            .orElseThrow();
    return new Handle(
        Opcodes.H_INVOKESTATIC,
        Type.getInternalName(Bootstraps.class),
        name,
        Type.getMethodDescriptor(method),
        false);
  }

  /** An instruction that makes sure that a class is initialised. */
  static AbstractInsnNode initializerOf(Class<?> type) {
    return new InvokeDynamicInsnNode("initialize", "()V", INITIALIZER, type.getName());
  }

  static boolean namesAMember(Object constant) {
    return constant instanceof Handle || constant instanceof ConstantDynamic;
  }

  static boolean isLambda(InvokeDynamicInsnNode dynamic) {
    return dynamic.bsm.getName().equals("metafactory");
  }

  void relocate(AbstractInsnNode instruction) {
    if (instruction.getOpcode() == Opcodes.NEW) {
      // No field can hold an object that awaits its constructor, so it is made only there.
      if (instruction.getNext().getOpcode() != Opcodes.DUP) {
        throw new IllegalArgumentException(original + " makes an object in an unusual way");
      }
      code.remove(instruction.getNext());
      code.remove(instruction);
    } else if (instruction instanceof InvokeDynamicInsnNode dynamic && isLambda(dynamic)) {
      relocateLambda(dynamic);
    } else if (instruction instanceof FieldInsnNode field
        && isOutOfReach(members.usedBy(field, original))) {
      relocateField(field);
    } else if (instruction instanceof MethodInsnNode call) {
      relocateCall(call);
    }
  }

  private void relocateField(FieldInsnNode field) {
    int kind =
        switch (field.getOpcode()) {
          case Opcodes.GETSTATIC -> Opcodes.H_GETSTATIC;
          case Opcodes.PUTSTATIC -> Opcodes.H_PUTSTATIC;
          case Opcodes.GETFIELD -> Opcodes.H_GETFIELD;
          default -> Opcodes.H_PUTFIELD;
        };
    boolean isStatic = kind == Opcodes.H_GETSTATIC || kind == Opcodes.H_PUTSTATIC;
    boolean reads = kind == Opcodes.H_GETSTATIC || kind == Opcodes.H_GETFIELD;
    String receiver = isStatic ? "" : Type.getObjectType(field.owner).getDescriptor();
    link(
        field,
        kind,
        field.owner,
        field.name,
        "(" + receiver + (reads ? ")" + field.desc : field.desc + ")V"));
  }

  private void relocateCall(MethodInsnNode call) {
    int kind =
        switch (call.getOpcode()) {
          case Opcodes.INVOKESTATIC -> Opcodes.H_INVOKESTATIC;
          case Opcodes.INVOKESPECIAL ->
              call.name.equals("<init>") ? Opcodes.H_NEWINVOKESPECIAL : Opcodes.H_INVOKESPECIAL;
          default -> Opcodes.H_INVOKEVIRTUAL;
        };
    String type = typeOf(kind, call.owner, call.desc);
    if (isOutOfReach(members.usedBy(call, original)) || kind == Opcodes.H_INVOKESPECIAL) {
      link(call, kind, call.owner, kind == Opcodes.H_NEWINVOKESPECIAL ? FACTORY : call.name, type);
    } else if (kind == Opcodes.H_NEWINVOKESPECIAL) {
      code.set(call, new MethodInsnNode(Opcodes.INVOKESTATIC, Body.OWN_FORM, FACTORY, type));
    }
  }

  private void relocateLambda(InvokeDynamicInsnNode lambda) {
    Handle target = (Handle) lambda.bsmArgs[1];
    if (isOutOfReach(
        members.find(target.getOwner(), target.getName() + target.getDesc(), original))) {
      lambda.bsm = LAMBDA;
      lambda.bsmArgs =
          new Object[] {
            Type.getType(original),
            lambda.bsmArgs[0],
            lambda.bsmArgs[2],
            target.getTag(),
            Type.getObjectType(target.getOwner()),
            target.getName(),
            Type.getMethodType(typeOf(target.getTag(), target.getOwner(), target.getDesc()))
          };
    }
  }

  /** The type of a method's or a constructor's handle. */
  static String typeOf(int kind, String owner, String descriptor) {
    Type type = Type.getObjectType(owner);
    return switch (kind) {
      case Opcodes.H_INVOKESTATIC -> descriptor;
      case Opcodes.H_NEWINVOKESPECIAL ->
          Type.getMethodDescriptor(type, Type.getArgumentTypes(descriptor));
      default -> "(" + type + descriptor.substring(1);
    };
  }

  private boolean isOutOfReach(@Nullable Member member) {
    if (member == null) {
      return false;
    }
    int access = member.getModifiers();
    body.needsItsPackage |= !Modifier.isPublic(access & member.getDeclaringClass().getModifiers());
    return Modifier.isPrivate(access)
        || (Modifier.isProtected(access)
            && !Members.shareAPackage(member.getDeclaringClass(), original));
  }

  private void link(AbstractInsnNode use, int kind, String owner, String name, String type) {
    body.needsItsPackage = true;
    requireAccess(Type.getReturnType(type));
    Stream.of(Type.getArgumentTypes(type)).forEach(this::requireAccess);
    code.set(
        use,
        new InvokeDynamicInsnNode(
            name, type, MEMBER, Type.getType(original), kind, Type.getObjectType(owner)));
  }

  /** Unlike the original instruction, a dynamic call needs access to each class in its type. */
  private void requireAccess(Type type) {
    Type element = type.getSort() == Type.ARRAY ? type.getElementType() : type;
    if (element.getSort() == Type.OBJECT) {
      Class<?> named = Members.load(element.getInternalName(), original);
      if ((named.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) == 0
          && !Members.shareAPackage(named, original)) {
        throw new LinkageError(
            original.getName() + " passes a " + named.getName() + ", which it cannot name");
      }
    }
  }
}
