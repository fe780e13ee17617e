package dev.cudakernel.runtime.internal.resumable;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.Activation;
import dev.cudakernel.internal.GridPlace;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Copies a method's code, marks where it suspends, and inlines or links the callees that may. */
final class Expansion {
  /** Inlining of helpers stops at so many instructions, which mostly keeps a form compilable. */
  private static final int INLINING_LIMIT = 900;

  private final Translator translator;
  private final Method method;
  private final Class<?> owner;

  /** Whether it inlines nothing. */
  private final boolean isCompact;

  private final Body body;
  private final InsnList code;
  private List<StackTraceElement> line;

  /** Inlined callees have their variables from here on. No two are open at once. */
  private final int firstFreeVariable;

  private Expansion(Translator translator, Method method, boolean isCompact) {
    this.translator = translator;
    this.method = method;
    this.isCompact = isCompact;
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

  static Body of(Translator translator, Method method, boolean isCompact) {
    return new Expansion(translator, method, isCompact).expand();
  }

  /** The class of a lambda has no frame, as the JVM's own has none. */
  private List<StackTraceElement> frameAt(int number) {
    String file = translator.members.sourceFileOf(owner);
    return owner.isSynthetic() && file == null
        ? List.of()
        : List.of(
            new StackTraceElement(
                null,
                owner.getModule().getName(),
                null,
                owner.getName(),
                method.getName(),
                file,
                number));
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
      } else if (instruction instanceof InvokeDynamicInsnNode lambda && replaceLambda(lambda)) {
        body.needsItsPackage = true;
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

  private boolean replaceLambda(InvokeDynamicInsnNode lambda) {
    MethodInsnNode creation = translator.effects.lambdas.creation(lambda, owner);
    if (creation != null) {
      code.set(lambda, creation);
    }
    return creation != null;
  }

  /** False if the ordinary call is still there. */
  private boolean expandCall(MethodInsnNode call) {
    if (!(translator.members.usedBy(call, owner) instanceof Method callee)) {
      return false;
    }
    Receivers.Call virtual = Receivers.virtual(call, callee, owner);
    if (virtual != null) {
      Map<Class<?>, Method> targets = translator.effects.receivers.suspendingAt(virtual);
      if (!targets.isEmpty()) {
        unlessNull(call, (arguments, end) -> dispatch(targets, arguments, end));
      }
      return false;
    }
    boolean suspends = translator.effects.of(call, owner) == Effects.Effect.SUSPENDS;
    InsnList replacement =
        !isCompact && (suspends || translator.effects.asksForPlace(callee))
            ? inlined(callee)
            : null;
    if (replacement == null && suspends && canReach(callee)) {
      replacement = callOfForm(callee);
    }
    if (replacement == null) {
      return false;
    }
    Class<?> home = callee.getDeclaringClass();
    if (call.getOpcode() == Opcodes.INVOKESTATIC) {
      if (home != owner && !Effects.isOurs(home)) {
        replacement.insert(Relocation.initializerOf(home));
      }
      replace(call, replacement);
      return true;
    }
    InsnList resumable = replacement;
    unlessNull(
        call,
        (arguments, end) -> {
          resumable.insert(arguments.get());
          resumable.add(new JumpInsnNode(Opcodes.GOTO, end));
          return resumable;
        });
    return false;
  }

  /** Makes code that finds the receiver on the stack, and may go to the end of the call. */
  private interface Detour {
    InsnList write(Supplier<InsnList> arguments, LabelNode end);
  }

  /** Puts a detour before a call. A null receiver gets to the call, which throws as it should. */
  private void unlessNull(MethodInsnNode call, Detour detour) {
    Type[] arguments = Type.getArgumentTypes(call.desc);
    int first = body.code.maxLocals;
    body.code.maxLocals += Body.sizeOf(arguments);
    InsnList all = Body.stores(arguments, first);
    LabelNode ordinary = new LabelNode();
    LabelNode end = new LabelNode();
    all.add(Body.listOf(new InsnNode(Opcodes.DUP), new JumpInsnNode(Opcodes.IFNULL, ordinary)));
    all.add(detour.write(() -> Body.loads(arguments, first), end));
    all.add(ordinary);
    all.add(Body.loads(arguments, first));
    code.insertBefore(call, all);
    code.insert(call, end);
  }

  /** Tests the receiver for each class. It compares names, since it may have no access to them. */
  private InsnList dispatch(
      Map<Class<?>, Method> targets, Supplier<InsnList> arguments, LabelNode end) {
    InsnList all = new InsnList();
    targets.forEach(
        (type, target) -> {
          if (canReach(target)) {
            LabelNode other = new LabelNode();
            all.add(new InsnNode(Opcodes.DUP));
            all.add(
                new MethodInsnNode(
                    Opcodes.INVOKEVIRTUAL, "java/lang/Object", "getClass", "()Ljava/lang/Class;"));
            all.add(
                new MethodInsnNode(
                    Opcodes.INVOKEVIRTUAL, "java/lang/Class", "getName", "()Ljava/lang/String;"));
            all.add(new LdcInsnNode(type.getName()));
            all.add(
                new MethodInsnNode(
                    Opcodes.INVOKEVIRTUAL, "java/lang/String", "equals", "(Ljava/lang/Object;)Z"));
            all.add(new JumpInsnNode(Opcodes.IFEQ, other));
            all.add(arguments.get());
            all.add(callOfForm(target));
            all.add(Body.listOf(new JumpInsnNode(Opcodes.GOTO, end), other));
          }
        });
    return all;
  }

  private boolean canReach(Method callee) {
    Class<?> home = callee.getDeclaringClass();
    return Members.sees(owner, home)
        && home.getModule().isExported(home.getPackageName(), owner.getModule());
  }

  /** Code that takes the arguments off the stack, and leaves the result. */
  private InsnList callOfForm(Method callee) {
    String form = translator.formOf(callee);
    Type activation = Type.getType(Activation.class);
    InsnList call =
        Body.listOf(
            new Body.Service(
                form, FormWriter.ENTER, activation, FormWriter.parametersOfEnter(callee)),
            new Body.Service("call", Type.VOID_TYPE, activation),
            new Body.Suspension());
    if (callee.getReturnType() != void.class) {
      call.add(new Body.Service(form, FormWriter.RESULT, Type.getReturnType(callee)));
    }
    return call;
  }

  /** The callee's own code in place of that, or null if it cannot run here or is too long. */
  private @Nullable InsnList inlined(Method callee) {
    boolean isOurs = Effects.isOurs(callee.getDeclaringClass());
    Body inner =
        isOurs || Members.shareAPackage(callee.getDeclaringClass(), owner)
            ? translator.expandWithin(
                callee, isOurs ? Integer.MAX_VALUE : INLINING_LIMIT - code.size())
            : null;
    // A handler would find the caller's part of the operand stack gone.
    return inner == null
            || !inner.code.tryCatchBlocks.isEmpty()
            || (isOurs && inner.needsItsPackage)
        ? null
        : inline(inner);
  }

  private InsnList inline(Body inner) {
    inner.shiftVariables(firstFreeVariable);
    InsnList all = Body.stores(Type.getArgumentTypes(inner.code.desc), firstFreeVariable);
    LabelNode end = new LabelNode();
    for (AbstractInsnNode instruction : inner.code.instructions.toArray()) {
      if (instruction instanceof Body.Line place) {
        place.frames.addAll(line);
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
