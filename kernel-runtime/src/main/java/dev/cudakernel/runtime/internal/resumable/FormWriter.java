package dev.cudakernel.runtime.internal.resumable;

import dev.cudakernel.internal.Activation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Writes the class of a resumable form. */
final class FormWriter {
  /** Takes the arguments and the caller, and gives an activation that is about to start. */
  static final String ENTER = "enter";

  /** Takes the result and the activation, and ends that. */
  static final String LEAVE = "leave";

  /** Takes the caller, and gives the result of its last call of this form. */
  static final String RESULT = "result";

  private static final Type ACTIVATION = Type.getType(Activation.class);
  private static final String CONSTRUCTOR = Type.getMethodDescriptor(Type.VOID_TYPE, ACTIVATION);

  private final String name;
  private final Method method;
  private final ClassNode form = new ClassNode();

  private FormWriter(String name, Method method) {
    this.name = name;
    this.method = method;
    form.visit(
        Opcodes.V17,
        Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC,
        name,
        null,
        ACTIVATION.getInternalName(),
        null);
  }

  /** Null if its {@code run} would have more than so many bytes, or than any method may. */
  static byte @Nullable [] write(
      String name, Method method, Body body, StateMachine machine, int maxBytes) {
    FormWriter writer = new FormWriter(name, method);
    writer.constructor();
    writer.enter(machine);
    if (method.getReturnType() != void.class) {
      writer.result(Type.getReturnType(method));
    }
    machine.factories.forEach(writer::factory);
    machine.fields.forEach(
        (slot, field) ->
            writer.form.visitField(
                Opcodes.ACC_PRIVATE, field, slot.type().getDescriptor(), null, null));
    // What else the original had, such as annotations, does not fit the new method.
    MethodNode run =
        writer.add(body.code.access, body.code.name, body.code.desc, body.code.instructions);
    run.tryCatchBlocks = body.code.tryCatchBlocks;
    run.localVariables = body.code.localVariables;
    ClassWriter bytes =
        new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
          @Override
          protected ClassLoader getClassLoader() {
            return method.getDeclaringClass().getClassLoader();
          }
        };
    LabelNode end = new LabelNode();
    run.instructions.add(end);
    try {
      writer.form.accept(bytes);
      return end.getLabel().getOffset() > maxBytes ? null : bytes.toByteArray();
    } catch (MethodTooLargeException e) {
      return null;
    }
  }

  private MethodNode add(int access, String member, String descriptor, InsnList code) {
    MethodNode node = new MethodNode(access, member, descriptor, null, null);
    node.instructions = code;
    form.methods.add(node);
    return node;
  }

  private void addService(String member, InsnList code, Type result, Type... parameters) {
    add(
        Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC,
        member,
        Body.Service.completed(Type.getMethodDescriptor(result, parameters)),
        code);
  }

  private void constructor() {
    add(
        Opcodes.ACC_PRIVATE,
        "<init>",
        CONSTRUCTOR,
        Body.listOf(
            new VarInsnNode(Opcodes.ALOAD, 0), new VarInsnNode(Opcodes.ALOAD, 1),
            new MethodInsnNode(
                    Opcodes.INVOKESPECIAL, ACTIVATION.getInternalName(), "<init>", CONSTRUCTOR),
                new InsnNode(Opcodes.RETURN)));
  }

  private InsnList calleeOf(int caller) {
    return Body.listOf(
        new VarInsnNode(Opcodes.ALOAD, caller),
        new LdcInsnNode(Type.getObjectType(name)),
        new MethodInsnNode(
            Opcodes.INVOKESTATIC,
            ACTIVATION.getInternalName(),
            "calleeOf",
            Type.getMethodDescriptor(ACTIVATION, ACTIVATION, Type.getType(Class.class))),
        new TypeInsnNode(Opcodes.CHECKCAST, name));
  }

  /** A receiver is passed as an object, since a virtual call may have no access to its class. */
  static Type[] parametersOfEnter(Method method) {
    Type[] parameters = Body.parametersOf(method);
    if (!Modifier.isStatic(method.getModifiers())) {
      parameters[0] = Type.getType(Object.class);
    }
    return parameters;
  }

  private void enter(StateMachine machine) {
    Type[] parameters = parametersOfEnter(method);
    int caller = Body.sizeOf(parameters);
    LabelNode exists = new LabelNode();
    InsnList code = calleeOf(caller);
    code.add(
        Body.listOf(
            new InsnNode(Opcodes.DUP),
            new JumpInsnNode(Opcodes.IFNONNULL, exists),
            new InsnNode(Opcodes.POP),
            new TypeInsnNode(Opcodes.NEW, name),
            new InsnNode(Opcodes.DUP),
            new VarInsnNode(Opcodes.ALOAD, caller),
            new MethodInsnNode(Opcodes.INVOKESPECIAL, name, "<init>", CONSTRUCTOR),
            exists,
            new InsnNode(Opcodes.DUP),
            new InsnNode(Opcodes.ICONST_0),
            new FieldInsnNode(Opcodes.PUTFIELD, name, "state", "I")));
    for (SavedVariables.Slot slot : machine.parameters) {
      code.add(new InsnNode(Opcodes.DUP));
      code.add(new VarInsnNode(slot.type().getOpcode(Opcodes.ILOAD), slot.variable()));
      if (slot.variable() == 0
          && !slot.type().equals(parameters[0])
          && slot.type().getSort() == Type.OBJECT) {
        code.add(new TypeInsnNode(Opcodes.CHECKCAST, slot.type().getInternalName()));
      }
      code.add(machine.field(Opcodes.PUTFIELD, slot));
    }
    code.add(new InsnNode(Opcodes.ARETURN));
    addService(ENTER, code, ACTIVATION, parameters);
  }

  private void result(Type type) {
    form.visitField(Opcodes.ACC_PRIVATE, RESULT, type.getDescriptor(), null, null);
    int own = type.getSize();
    addService(
        LEAVE,
        Body.listOf(
            new VarInsnNode(Opcodes.ALOAD, own),
            new TypeInsnNode(Opcodes.CHECKCAST, name),
            new VarInsnNode(type.getOpcode(Opcodes.ILOAD), 0),
            new FieldInsnNode(Opcodes.PUTFIELD, name, RESULT, type.getDescriptor()),
            new VarInsnNode(Opcodes.ALOAD, own),
            new VarInsnNode(Opcodes.ALOAD, own + 1),
            new MethodInsnNode(
                Opcodes.INVOKESTATIC,
                ACTIVATION.getInternalName(),
                "leave",
                Body.Service.completed("()V")),
            new InsnNode(Opcodes.RETURN)),
        Type.VOID_TYPE,
        type);
    InsnList code = calleeOf(0);
    code.add(
        Body.listOf(
            new FieldInsnNode(Opcodes.GETFIELD, name, RESULT, type.getDescriptor()),
            new InsnNode(type.getOpcode(Opcodes.IRETURN))));
    addService(RESULT, code, type);
  }

  private void factory(String descriptor) {
    String type = Type.getReturnType(descriptor).getInternalName();
    Type[] parameters = Type.getArgumentTypes(descriptor);
    InsnList code = Body.listOf(new TypeInsnNode(Opcodes.NEW, type), new InsnNode(Opcodes.DUP));
    code.add(Body.loads(parameters, 0));
    code.add(
        new MethodInsnNode(
            Opcodes.INVOKESPECIAL,
            type,
            "<init>",
            Type.getMethodDescriptor(Type.VOID_TYPE, parameters)));
    code.add(new InsnNode(Opcodes.ARETURN));
    add(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC, Relocation.FACTORY, descriptor, code);
  }
}
