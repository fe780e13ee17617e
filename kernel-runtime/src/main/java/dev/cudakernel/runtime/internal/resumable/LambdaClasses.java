package dev.cudakernel.runtime.internal.resumable;

import java.lang.invoke.MethodHandles.Lookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes a class for each lambda that suspends. The JVM's own class for it has no class file, and
 * does not tell what it calls.
 */
final class LambdaClasses {
  private final Members members;
  private final Lookups lookups;
  private final Map<List<Object>, Class<?>> known = new HashMap<>();

  LambdaClasses(Members members, Lookups lookups) {
    this.members = members;
    this.lookups = lookups;
  }

  private static List<Object> keyOf(InvokeDynamicInsnNode lambda, Class<?> host) {
    return List.of(host, lambda.name, lambda.desc, List.of(lambda.bsmArgs));
  }

  /** The call that makes such a lambda, if it has a class. */
  @Nullable MethodInsnNode creation(InvokeDynamicInsnNode lambda, Class<?> host) {
    Class<?> type = known.get(keyOf(lambda, host));
    return type == null
        ? null
        : new MethodInsnNode(
            Opcodes.INVOKESTATIC, Type.getInternalName(type), Relocation.FACTORY, lambda.desc);
  }

  /** Null for a method reference that needs more than casts, or in a package that is closed. */
  @Nullable Class<?> define(InvokeDynamicInsnNode lambda, Class<?> host) {
    Lookup lookup = lookups.in(host);
    if (lookup == null || !needsOnlyCasts(lambda)) {
      return null;
    }
    return known.computeIfAbsent(
        keyOf(lambda, host),
        unused -> {
          String name = Translator.newName(host, "lambda");
          ClassNode runnable = write(name, lambda);
          // Its ordinary code serves the callers that have no form.
          MethodNode call = runnable.methods.get(0);
          Relocation relocation = new Relocation(members, new Body(call), host);
          Stream.of(call.instructions.toArray()).forEach(relocation::relocate);
          ClassWriter bytes = new ClassWriter(ClassWriter.COMPUTE_MAXS);
          runnable.accept(bytes);
          Class<?> type = Lookups.define(lookup, bytes.toByteArray());
          members.addFile(type, write(name, lambda));
          return type;
        });
  }

  private static Type[] targetParameters(Handle target) {
    return Type.getArgumentTypes(
        Relocation.typeOf(target.getTag(), target.getOwner(), target.getDesc()));
  }

  private static boolean needsOnlyCasts(InvokeDynamicInsnNode lambda) {
    Type erased = (Type) lambda.bsmArgs[0];
    Handle target = (Handle) lambda.bsmArgs[1];
    Type[] wanted = targetParameters(target);
    Type[] given = erased.getArgumentTypes();
    int captured = wanted.length - given.length;
    // Before Java 15, a lambda that uses this had a special call of its private body.
    return (target.getTag() != Opcodes.H_INVOKESPECIAL || target.getName().startsWith("lambda$"))
        && areAlike(Type.getReturnType(target.getDesc()), erased.getReturnType())
        && IntStream.range(0, given.length).allMatch(i -> areAlike(given[i], wanted[captured + i]));
  }

  private static boolean areAlike(Type one, Type other) {
    return one.equals(other) || (Body.isReference(one) && Body.isReference(other));
  }

  /** Its first method is the interface's, and its fields are what the lambda captures. */
  private static ClassNode write(String name, InvokeDynamicInsnNode lambda) {
    ClassNode type = new ClassNode();
    String object = Type.getInternalName(Object.class);
    type.visit(
        Opcodes.V17,
        Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC,
        name,
        null,
        object,
        new String[] {Type.getReturnType(lambda.desc).getInternalName()});
    writeCall(type, lambda);
    MethodVisitor constructor = type.visitMethod(Opcodes.ACC_PRIVATE, "<init>", "()V", null, null);
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, object, "<init>", "()V", false);
    constructor.visitInsn(Opcodes.RETURN);
    MethodVisitor factory =
        type.visitMethod(Opcodes.ACC_STATIC, Relocation.FACTORY, lambda.desc, null, null);
    factory.visitTypeInsn(Opcodes.NEW, name);
    factory.visitInsn(Opcodes.DUP);
    factory.visitMethodInsn(Opcodes.INVOKESPECIAL, name, "<init>", "()V", false);
    int variable = 0;
    for (Type captured : Type.getArgumentTypes(lambda.desc)) {
      type.visitField(0, "captured" + variable, captured.getDescriptor(), null, null);
      factory.visitInsn(Opcodes.DUP);
      factory.visitVarInsn(captured.getOpcode(Opcodes.ILOAD), variable);
      factory.visitFieldInsn(
          Opcodes.PUTFIELD, name, "captured" + variable, captured.getDescriptor());
      variable += captured.getSize();
    }
    factory.visitInsn(Opcodes.ARETURN);
    return type;
  }

  private static void writeCall(ClassNode type, InvokeDynamicInsnNode lambda) {
    Type erased = (Type) lambda.bsmArgs[0];
    Handle target = (Handle) lambda.bsmArgs[1];
    MethodVisitor code =
        type.visitMethod(Opcodes.ACC_PUBLIC, lambda.name, erased.getDescriptor(), null, null);
    int variable = 0;
    for (Type captured : Type.getArgumentTypes(lambda.desc)) {
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitFieldInsn(
          Opcodes.GETFIELD, type.name, "captured" + variable, captured.getDescriptor());
      variable += captured.getSize();
    }
    variable = 1;
    for (Type parameter : ((Type) lambda.bsmArgs[2]).getArgumentTypes()) {
      code.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), variable);
      if (Body.isReference(parameter)) {
        code.visitTypeInsn(Opcodes.CHECKCAST, parameter.getInternalName());
      }
      variable += parameter.getSize();
    }
    int opcode =
        target.getTag() == Opcodes.H_INVOKESTATIC
            ? Opcodes.INVOKESTATIC
            : target.isInterface() ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
    code.visitMethodInsn(
        opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
    if (Body.isReference(erased.getReturnType())) {
      code.visitTypeInsn(Opcodes.CHECKCAST, erased.getReturnType().getInternalName());
    }
    code.visitInsn(erased.getReturnType().getOpcode(Opcodes.IRETURN));
    code.visitMaxs(0, variable);
  }
}
