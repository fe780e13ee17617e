package dev.cudakernel.runtime.internal.resumable;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.Activation;
import dev.cudakernel.internal.GridPlace;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Copies a method's code, marks where it suspends, and inlines or links the callees that may. */
final class Expansion {
  /**
   * Inlining stops at so many instructions. HotSpot compiles no method of over 8,000 bytes, and
   * each suspension adds the code that saves and restores its variables.
   */
  private static final int INLINING_LIMIT = 900;

  private final Translator translator;
  private final Method method;
  private final Class<?> owner;
  private final Body body;
  private final InsnList code;
  private StackTraceElement line;

  /** Inlined callees have their variables from here on. No two are open at once. */
  private final int firstFreeVariable;

  private Expansion(Translator translator, Method method) {
    this.translator = translator;
    this.method = method;
    this.owner = method.getDeclaringClass();
    MethodNode copy =
        new MethodNode(
            Opcodes.ACC_STATIC,
            method.getName(),
            Type.getMethodDescriptor(Type.getReturnType(method), Body.parametersOf(method)),
            null,
            null);
    requireNonNull(translator.members.codeOf(method)).accept(copy);
    this.body = new Body(copy);
    this.code = copy.instructions;
    this.firstFreeVariable = copy.maxLocals;
    this.line = frameAt(-1);
  }

  static Body of(Translator translator, Method method) {
    return new Expansion(translator, method).expand();
  }

  private StackTraceElement frameAt(int number) {
    return new StackTraceElement(
        null,
        owner.getModule().getName(),
        null,
        owner.getName(),
        method.getName(),
        translator.members.sourceFileOf(owner),
        number);
  }

  private InsnList startOfLine() {
    LabelNode start = new LabelNode();
    return Body.listOf(start, new Body.Line(start, line));
  }

  private Body expand() {
    Set<LabelNode> loops = translator.effects.pollingLoops(body.code, owner);
    Set<AbstractInsnNode> guarded = inTryBlocks();
    AbstractInsnNode[] original = code.toArray();
    if (Stream.of(original).noneMatch(LineNumberNode.class::isInstance)) {
      code.insert(startOfLine());
    }
    Relocation relocation = new Relocation(translator.members, body, owner);
    for (AbstractInsnNode instruction : original) {
      // An exception in another form could not reach this one's handler.
      boolean maySuspend = !guarded.contains(instruction);
      if (instruction instanceof LineNumberNode number) {
        line = frameAt(number.line);
        code.set(number, new Body.Line(number.start, line));
      } else if (instruction instanceof LabelNode header && loops.contains(header) && maySuspend) {
        code.insert(header, yieldAt(header));
      } else if (Effects.isCallOfGridPlace(instruction, "current")) {
        code.set(instruction, new Body.Service("place", Type.getType(GridPlace.class)));
      } else if (Effects.isCallOfGridPlace(instruction, "await") && maySuspend) {
        replace(instruction, Body.listOf(new InsnNode(Opcodes.POP), new Body.Suspension()));
      } else if (!(maySuspend && instruction instanceof MethodInsnNode call && expandCall(call))) {
        relocation.relocate(instruction);
      }
    }
    return body;
  }

  private Set<AbstractInsnNode> inTryBlocks() {
    Set<AbstractInsnNode> all = new HashSet<>();
    for (TryCatchBlockNode block : body.code.tryCatchBlocks) {
      for (AbstractInsnNode next = block.start; next != block.end; next = next.getNext()) {
        all.add(next);
      }
    }
    return all;
  }

  /**
   * The thread resumes at the loop's header, since the JIT optimises no loop with another entry.
   */
  private static InsnList yieldAt(LabelNode header) {
    LabelNode pass = new LabelNode();
    return Body.listOf(
        new Body.Service("yields", Type.BOOLEAN_TYPE),
        new JumpInsnNode(Opcodes.IFEQ, pass),
        new Body.Suspension(),
        new JumpInsnNode(Opcodes.GOTO, header),
        pass);
  }

  private void replace(AbstractInsnNode instruction, InsnList replacement) {
    code.insertBefore(instruction, replacement);
    code.remove(instruction);
  }

  /** False if the call stays an ordinary one. */
  private boolean expandCall(MethodInsnNode call) {
    if (!(translator.members.usedBy(call, owner) instanceof Method callee)
        || translator.isOpen(callee)) {
      return false;
    }
    boolean suspends = translator.effects.of(call, owner) == Effects.Effect.SUSPENDS;
    if (!suspends && !translator.effects.asksForPlace(callee)) {
      return false;
    }
    Class<?> named = Members.load(call.owner, owner);
    boolean isBound =
        call.getOpcode() == Opcodes.INVOKESTATIC
            || call.getOpcode() == Opcodes.INVOKESPECIAL
            || (callee.getModifiers() & (Modifier.PRIVATE | Modifier.FINAL)) != 0
            || Modifier.isFinal(named.getModifiers());
    InsnList resumable =
        !isBound && Modifier.isAbstract(named.getModifiers())
            ? null
            : resumableCall(callee, suspends);
    if (resumable == null) {
      return false;
    }
    InsnList all = new InsnList();
    if (call.getOpcode() != Opcodes.INVOKESTATIC) {
      InsnList arguments = body.spill(Type.getArgumentTypes(call.desc), all);
      // This also throws for a null.
      all.add(
          Body.listOf(
              new InsnNode(Opcodes.DUP),
              new MethodInsnNode(
                  Opcodes.INVOKEVIRTUAL, "java/lang/Object", "getClass", "()Ljava/lang/Class;")));
      if (!isBound) {
        // An object of a subclass gets the ordinary call.
        LabelNode exact = new LabelNode();
        LabelNode end = new LabelNode();
        all.add(
            Body.listOf(
                new LdcInsnNode(Type.getType(named)), new JumpInsnNode(Opcodes.IF_ACMPEQ, exact)));
        arguments.forEach(load -> all.add(load.clone(Map.of())));
        code.insertBefore(call, all);
        all.add(Body.listOf(new JumpInsnNode(Opcodes.GOTO, end), exact));
        all.add(arguments);
        all.add(resumable);
        all.add(end);
        code.insert(call, all);
        body.needsItsPackage |= !Modifier.isPublic(named.getModifiers());
        return false;
      }
      all.add(new InsnNode(Opcodes.POP));
      all.add(arguments);
    }
    all.add(resumable);
    replace(call, all);
    return true;
  }

  /**
   * Code that takes the arguments off the stack and leaves the result, or null if there is none.
   */
  private @Nullable InsnList resumableCall(Method callee, boolean suspends) {
    Class<?> home = callee.getDeclaringClass();
    boolean isNear = Members.shareAPackage(home, owner);
    int room = Effects.isOurs(home) ? Integer.MAX_VALUE : INLINING_LIMIT - code.size();
    Body inner = isNear || Effects.isOurs(home) ? translator.expandWithin(callee, room) : null;
    // A handler would find the caller's part of the operand stack gone.
    if (inner != null
        && inner.code.tryCatchBlocks.isEmpty()
        && (Effects.isOurs(home) ? !inner.needsItsPackage : isNear)) {
      return inline(inner);
    }
    if (!suspends) {
      return null;
    }
    Class<?> form = translator.formOf(callee).type();
    if (!Members.sees(owner, form)
        || !form.getModule().isExported(form.getPackageName(), owner.getModule())) {
      return null;
    }
    String name = Type.getInternalName(form);
    Type activation = Type.getType(Activation.class);
    InsnList call =
        Body.listOf(
            new Body.Service(name, FormWriter.ENTER, activation, Body.parametersOf(callee)),
            new Body.Service("call", Type.VOID_TYPE, activation),
            new Body.Suspension());
    if (callee.getReturnType() != void.class) {
      call.add(new Body.Service(name, FormWriter.RESULT, Type.getReturnType(callee)));
    }
    return call;
  }

  private InsnList inline(Body inner) {
    inner.shiftVariables(firstFreeVariable);
    InsnList all = new InsnList();
    int slot = firstFreeVariable;
    for (Type type : Type.getArgumentTypes(inner.code.desc)) {
      all.insert(new VarInsnNode(type.getOpcode(Opcodes.ISTORE), slot));
      slot += type.getSize();
    }
    LabelNode end = new LabelNode();
    for (AbstractInsnNode instruction : inner.code.instructions.toArray()) {
      if (instruction instanceof Body.Line place) {
        place.frames.add(line);
      } else if (Body.isReturn(instruction)) {
        inner.code.instructions.set(instruction, new JumpInsnNode(Opcodes.GOTO, end));
      }
    }
    all.add(inner.code.instructions);
    all.add(end);
    all.add(startOfLine());
    body.code.localVariables.addAll(inner.code.localVariables);
    body.code.maxLocals = Math.max(body.code.maxLocals, inner.code.maxLocals);
    body.needsItsPackage |= inner.needsItsPackage;
    return all;
  }
}
