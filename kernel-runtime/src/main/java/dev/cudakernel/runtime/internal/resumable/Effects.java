package dev.cudakernel.runtime.internal.resumable;

import dev.cudakernel.Gpu;
import dev.cudakernel.internal.Activation;
import dev.cudakernel.internal.GridPlace;
import dev.cudakernel.internal.KernelThread;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the methods that need a resumable form. It may miss a wait, as behind a lambda from a
 * static field, since the scheduler copes with one in ordinary code, though slowly.
 */
final class Effects {
  /** What a call may do, in rising order. */
  enum Effect {
    NONE,
    /** It reads what another thread may be about to write, so a loop around it may be a wait. */
    POLLS,
    SUSPENDS
  }

  /** In instructions and labels. */
  private static final int SMALL_METHOD = 24;

  private final Members members;
  private final Lookups lookups;
  private final Map<Executable, Effect> known = new HashMap<>();

  /** The last round's effects, which stand in for those of the methods that are being examined. */
  private final Map<Executable, Effect> earlier = new HashMap<>();

  private final Set<Executable> open = new HashSet<>();
  private boolean isRecursive;

  final Receivers receivers;
  final LambdaClasses lambdas;

  Effects(Members members, Lookups lookups) {
    this.receivers = new Receivers(members);
    this.lambdas = new LambdaClasses(members, lookups);
    this.members = members;
    this.lookups = lookups;
  }

  static boolean isCallOfGridPlace(AbstractInsnNode instruction, String name) {
    return instruction instanceof MethodInsnNode call
        && call.name.equals(name)
        && call.owner.equals(Type.getInternalName(GridPlace.class));
  }

  /**
   * Whether a class is one of the intrinsics or of their helpers, none of whose loops is a wait.
   */
  static boolean isOurs(Class<?> type) {
    String root = Gpu.class.getPackageName();
    String name = type.getPackageName();
    return name.equals(root) || (name.startsWith(root + ".") && name.endsWith(".internal"));
  }

  /** Examines all that a kernel reaches, until virtual calls and recursions show nothing new. */
  void examineKernel(Method run) {
    for (boolean changed = true; changed; ) {
      earlier.putAll(known);
      known.clear();
      of(run);
      changed =
          receivers.search(this::of)
              || (isRecursive && !earlier.entrySet().containsAll(known.entrySet()));
    }
  }

  Effect of(AbstractInsnNode instruction, Class<?> from) {
    if (instruction instanceof InvokeDynamicInsnNode lambda && Relocation.isLambda(lambda)) {
      return ofCreation(lambda, from);
    }
    if (instruction.getOpcode() == Opcodes.GETSTATIC
        && members.usedBy(instruction, from) instanceof Field constant
        && constant.isEnumConstant()) {
      receivers.noteInstance(constant.getType());
    }
    if (!(instruction instanceof MethodInsnNode call)
        || (call.owner.startsWith("java/") && call.getOpcode() != Opcodes.INVOKEINTERFACE)) {
      return Effect.NONE;
    }
    if (isCallOfGridPlace(call, "await")) {
      return Effect.SUSPENDS;
    }
    if (call.name.equals("checkpoint")
        && members.usedBy(call, from) instanceof Method hook
        && hook.getDeclaringClass() == KernelThread.class) {
      return Effect.POLLS;
    }
    if (!(members.usedBy(call, from) instanceof Executable callee)) {
      return Effect.NONE;
    }
    if (!(callee instanceof Method method)) {
      receivers.noteInstance(callee.getDeclaringClass());
      return of(callee);
    }
    Receivers.Call virtual = Receivers.virtual(call, method, from);
    if (virtual != null && !receivers.suspendingAt(virtual).isEmpty()) {
      return Effect.SUSPENDS;
    }
    return virtual != null && receivers.mayPoll(virtual) ? Effect.POLLS : of(callee);
  }

  /**
   * Only a form can make a lambda that suspends with a class of our own, so its maker needs one.
   */
  private Effect ofCreation(InvokeDynamicInsnNode lambda, Class<?> from) {
    Handle target = (Handle) lambda.bsmArgs[1];
    if (!(members.find(target.getOwner(), target.getName() + target.getDesc(), from)
        instanceof Executable body)) {
      return Effect.NONE;
    }
    if (!(body instanceof Method)) {
      receivers.noteInstance(body.getDeclaringClass());
    }
    if (of(body) == Effect.POLLS) {
      receivers.notePolling(lambda.name + lambda.bsmArgs[0]);
    }
    Class<?> type = of(body) == Effect.SUSPENDS ? lambdas.define(lambda, from) : null;
    if (type == null) {
      return Effect.NONE;
    }
    receivers.noteInstance(type);
    return Effect.SUSPENDS;
  }

  /**
   * Whether a method is an intrinsic that looks up the thread's place, which a form has at hand.
   */
  boolean asksForPlace(Method method) {
    Class<?> owner = method.getDeclaringClass();
    MethodNode code =
        owner.getPackageName().equals(Gpu.class.getPackageName()) ? members.codeOf(method) : null;
    return code != null
        && code.instructions.size() <= SMALL_METHOD
        && Stream.of(code.instructions.toArray())
            .anyMatch(each -> isCallOfGridPlace(each, "current"));
  }

  Effect of(Executable method) {
    Effect effect = known.get(method);
    if (effect != null) {
      return effect;
    }
    if (!open.add(method)) {
      isRecursive = true;
      return earlier.getOrDefault(method, Effect.NONE);
    }
    effect = examine(method);
    open.remove(method);
    known.put(method, effect);
    return effect;
  }

  private Effect examine(Executable method) {
    Class<?> owner = method.getDeclaringClass();
    MethodNode code = Members.sees(owner, Activation.class) ? members.codeOf(method) : null;
    if (code == null) {
      return Effect.NONE;
    }
    Effect effect = Effect.NONE;
    for (AbstractInsnNode instruction : code.instructions) {
      effect = Collections.max(List.of(effect, of(instruction, owner)));
    }
    if (effect == Effect.NONE || (effect == Effect.POLLS && pollingLoops(code, owner).isEmpty())) {
      return effect;
    }
    return method instanceof Method plain && canHaveForm(plain) ? Effect.SUSPENDS : Effect.POLLS;
  }

  /** The first labels of the loops that may be waiting for another thread. */
  Set<LabelNode> pollingLoops(MethodNode code, Class<?> owner) {
    Set<LabelNode> headers = new LinkedHashSet<>();
    int lastPoll = -1;
    for (int i = 0; i < code.instructions.size() && !isOurs(owner); i++) {
      AbstractInsnNode instruction = code.instructions.get(i);
      // A call that suspends gives the others their turn anyway.
      if (of(instruction, owner) == Effect.POLLS) {
        lastPoll = i;
      } else if (instruction instanceof JumpInsnNode jump
          && code.instructions.indexOf(jump.label) <= lastPoll) {
        headers.add(jump.label);
      }
    }
    return headers;
  }

  boolean canHaveForm(Method method) {
    MethodNode code = members.codeOf(method);
    return code != null && canBeCopied(code) && lookups.in(method.getDeclaringClass()) != null;
  }

  private static boolean canBeCopied(MethodNode code) {
    for (AbstractInsnNode instruction : code.instructions) {
      if (instruction.getOpcode() == Opcodes.MONITORENTER
          || (instruction instanceof LdcInsnNode constant && Relocation.namesAMember(constant.cst))
          || (instruction instanceof InvokeDynamicInsnNode dynamic
              && !Relocation.isLambda(dynamic)
              && Stream.of(dynamic.bsmArgs).anyMatch(Relocation::namesAMember))) {
        return false;
      }
    }
    return (code.access & Opcodes.ACC_SYNCHRONIZED) == 0;
  }
}
