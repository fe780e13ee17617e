package dev.cudakernel.testing.internal;

import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Puts calls of {@link Probe} into a class. None needs a variable or a branch, so its stack maps
 * stay right.
 */
final class Instrumenter {
  private static final String PROBE = Type.getInternalName(Probe.class);
  private static final String OURS = "dev/cudakernel/";
  private static final String ELEMENT = "(Ljava/lang/Object;II)V";

  private final ClassNode type = new ClassNode();
  private final Predicate<String> isInstrumented;
  private int line;

  private Instrumenter(Predicate<String> isInstrumented) {
    this.isInstrumented = isInstrumented;
  }

  static byte[] rewrite(byte[] original, Predicate<String> isInstrumented) {
    Instrumenter rewriter = new Instrumenter(isInstrumented);
    new ClassReader(original).accept(rewriter.type, 0);
    rewriter.type.methods.forEach(rewriter::rewrite);
    rewriter.openStaticFields();
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    rewriter.type.accept(writer);
    return writer.toByteArray();
  }

  /** Lets {@link StaticFields} set the final primitives and arrays that initialisers compute. */
  private void openStaticFields() {
    for (FieldNode field : type.fields) {
      if ((type.access & Opcodes.ACC_INTERFACE) == 0
          && (field.access & (Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC)) == Opcodes.ACC_STATIC
          && field.value == null
          && !field.desc.startsWith("L")) {
        field.access &= ~Opcodes.ACC_FINAL;
      }
    }
  }

  private static boolean isIntrinsic(String className) {
    return className.matches(OURS + "(internal/)?[^/]+");
  }

  private void rewrite(MethodNode method) {
    // No kernel reaches a table while it is filled, and a long one would outgrow a method's limit.
    if (method.name.equals("<clinit>")) {
      return;
    }
    Probe.Atomicity atomicity = atomicityOf(method);
    InsnList code = method.instructions;
    AbstractInsnNode[] original = code.toArray();
    AbstractInsnNode last =
        Stream.of(original).filter(each -> each.getOpcode() >= 0).reduce((a, b) -> b).orElse(null);
    for (AbstractInsnNode instruction : original) {
      int opcode = instruction.getOpcode();
      if (instruction instanceof LineNumberNode number) {
        line = number.line;
      } else if (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD) {
        code.insertBefore(instruction, probe("read", ELEMENT, site("", ""), Opcodes.DUP2));
      } else if (opcode == Opcodes.LASTORE || opcode == Opcodes.DASTORE) {
        code.insertBefore(
            instruction,
            probe("write", ELEMENT, site("", ""), Opcodes.DUP2_X2, Opcodes.POP2, Opcodes.DUP2_X2));
      } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
        code.insertBefore(
            instruction,
            probe("write", ELEMENT, site("", ""), Opcodes.DUP_X2, Opcodes.POP, Opcodes.DUP2_X1));
      } else if (opcode == Opcodes.GETFIELD || opcode == Opcodes.PUTFIELD) {
        rewrite((FieldInsnNode) instruction, method);
      } else if (instruction instanceof MethodInsnNode call) {
        rewrite(call, method);
      } else if (atomicity != null && opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
        code.insertBefore(instruction, atomic("afterAtomic", atomicity));
      } else if (opcode == Opcodes.RETURN && instruction != last) {
        code.insertBefore(instruction, probe("returnEarly", "(I)V", 0));
      }
    }
    if (atomicity != null) {
      code.insert(atomic("beforeAtomic", atomicity));
    }
  }

  private void rewrite(FieldInsnNode access, MethodNode method) {
    boolean writes = access.getOpcode() == Opcodes.PUTFIELD;
    // A constructor may set a field of an object that cannot be passed to a method yet.
    if (isIntrinsic(type.name)
        || (writes && method.name.equals("<init>") && access.owner.equals(type.name))) {
      return;
    }
    InsnList code = new InsnList();
    int[] copyOfObject =
        !writes
            ? new int[] {Opcodes.DUP}
            : Type.getType(access.desc).getSize() == 2
                ? new int[] {Opcodes.DUP2_X1, Opcodes.POP2, Opcodes.DUP_X2}
                : new int[] {Opcodes.SWAP, Opcodes.DUP_X1};
    IntStream.of(copyOfObject).forEach(opcode -> code.add(new InsnNode(opcode)));
    code.add(new LdcInsnNode(access.name));
    code.add(
        probe(
            writes ? "writeField" : "readField",
            "(Ljava/lang/Object;Ljava/lang/String;I)V",
            site("", "")));
    method.instructions.insertBefore(access, code);
  }

  private void rewrite(MethodInsnNode call, MethodNode method) {
    InsnList code = method.instructions;
    String name = call.owner + "." + call.name;
    if (name.equals("java/lang/System.arraycopy")) {
      code.insertBefore(call, probe("copy", call.desc.replace(")", "I)"), site("", "")));
      code.remove(call);
    } else if (name.equals("java/util/Arrays.fill") && Type.getArgumentCount(call.desc) == 2) {
      boolean wide = Type.getArgumentTypes(call.desc)[1].getSize() == 2;
      code.insertBefore(
          call,
          wide
              ? probe(
                  "fill",
                  "(Ljava/lang/Object;I)V",
                  site("", ""),
                  Opcodes.DUP2_X1,
                  Opcodes.POP2,
                  Opcodes.DUP_X2)
              : probe(
                  "fill", "(Ljava/lang/Object;I)V", site("", ""), Opcodes.SWAP, Opcodes.DUP_X1));
    } else if (mayReachInstrumented(call)) {
      String callee = isIntrinsic(call.owner) ? name.substring(name.lastIndexOf('/') + 1) : "";
      code.insertBefore(
          call,
          probe(
              "enter",
              "(I)V",
              site(callee, callee.startsWith("Shared.") ? variableAfter(call, method) : "")));
      code.insert(call, probe("exit", "(Z)V", isFollowedByReturn(call) ? 1 : 0));
    }
  }

  /** A call of one of the JDK's interfaces may reach a lambda of the kernel. */
  private boolean mayReachInstrumented(MethodInsnNode call) {
    return !call.name.equals("<init>")
        && (isInstrumented.test(call.owner.replace('/', '.'))
            || (call.itf && call.owner.startsWith("java/")));
  }

  private static boolean isFollowedByReturn(AbstractInsnNode call) {
    AbstractInsnNode next = call.getNext();
    while (next.getOpcode() < 0
        || (next.getOpcode() == Opcodes.GOTO && leadsForward((JumpInsnNode) next))) {
      next = next instanceof JumpInsnNode jump ? jump.label : next.getNext();
    }
    return next.getOpcode() == Opcodes.RETURN;
  }

  private static boolean leadsForward(JumpInsnNode jump) {
    return Stream.iterate(jump, Objects::nonNull, AbstractInsnNode::getNext)
        .anyMatch(jump.label::equals);
  }

  private static String variableAfter(AbstractInsnNode call, MethodNode method) {
    AbstractInsnNode next = call.getNext();
    while (next != null && (next.getOpcode() < 0 || next.getOpcode() == Opcodes.CHECKCAST)) {
      next = next.getNext();
    }
    return next instanceof VarInsnNode store && method.localVariables != null
        ? method.localVariables.stream()
            .filter(local -> local.index == store.var && local.start == store.getNext())
            .map(local -> local.name)
            .findAny()
            .orElse("")
        : "";
  }

  /**
   * The methods that reach an element through a VarHandle. Each takes its array and index first.
   */
  private Probe.@Nullable Atomicity atomicityOf(MethodNode method) {
    if ((method.access & Opcodes.ACC_PUBLIC) == 0
        || !(type.name.equals(OURS + "Atomic") || type.name.equals(OURS + "internal/Phases"))) {
      return null;
    }
    return switch (method.name) {
      case "getOpaque" -> Probe.Atomicity.GET;
      case "getAcquire", "hasEnded" -> Probe.Atomicity.ACQUIRE;
      case "setOpaque", "init" -> Probe.Atomicity.SET;
      case "setRelease" -> Probe.Atomicity.RELEASE;

      case "change" -> Probe.Atomicity.ARRIVE;
      default -> Probe.Atomicity.UPDATE;
    };
  }

  private int site(String callee, String variable) {
    return Site.register(
        new Site(
            Objects.requireNonNullElse(type.sourceFile, type.name),
            line,
            callee,
            isIntrinsic(type.name),
            variable));
  }

  @SuppressWarnings("EnumOrdinal") // Probe turns it back, in the same run.
  private static InsnList atomic(String name, Probe.Atomicity atomicity) {
    InsnList code = probe(name, ELEMENT, atomicity.ordinal());
    code.insert(new VarInsnNode(Opcodes.ILOAD, 1));
    code.insert(new VarInsnNode(Opcodes.ALOAD, 0));
    return code;
  }

  /** {@code shuffles} copy its other arguments to the top of the stack. */
  private static InsnList probe(String name, String descriptor, int lastArgument, int... shuffles) {
    InsnList code = new InsnList();
    IntStream.of(shuffles).forEach(opcode -> code.add(new InsnNode(opcode)));
    code.add(new LdcInsnNode(lastArgument));
    code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, PROBE, name, descriptor));
    return code;
  }
}
