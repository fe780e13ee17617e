package dev.cudakernel.runtime.internal.resumable;

import dev.cudakernel.internal.Activation;
import dev.cudakernel.internal.Scheduler;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Turns a body into the {@link Activation#run} of its form. That is one loop over threads, whose
 * pass goes from a thread's last suspension to its next:
 *
 * <pre>{@code
 * for (int lanes = scheduler.sweep(); (own = scheduler.next(Form.class, lanes)) != null; ) {
 *   lanes &= lanes - 1;
 *   switch (own.state) {
 *     case 0: restore; ...; save; own.state = 1; continue;
 *     case 1: restore; ...
 *   }
 * }
 * }</pre>
 *
 * <p>Where all threads reach a barrier together, this is the plain loop between two barriers. It
 * needs no proof of that, since a thread that went elsewhere only takes another case.
 */
final class StateMachine {
  private static final int SCHEDULER = 1;
  private static final int OWN = 2;
  private static final int SWEEP = 3;
  private static final int FIRST_VARIABLE = 4;

  /** The form's fields, by what they hold. */
  final Map<SavedVariables.Slot, String> fields = new LinkedHashMap<>();

  /** The parameters that the method uses. */
  final List<SavedVariables.Slot> parameters;

  /** The descriptors of the factories that the code calls. */
  final Set<String> factories = new LinkedHashSet<>();

  /** The frames that each line number of the form stands for. */
  final List<List<StackTraceElement>> lines = new ArrayList<>(List.of(List.of()));

  /** The line number of each state. */
  final List<Integer> stateLines = new ArrayList<>(List.of(0));

  private final String form;
  private final Body body;
  private final boolean isCompact;
  private final InsnList code;
  private final LabelNode nextThread = new LabelNode();
  private final List<LabelNode> states = new ArrayList<>();

  /** The variables that stay in their fields, so that no suspension has code for them. */
  private final Set<SavedVariables.Slot> inFields = new HashSet<>();

  StateMachine(String form, Body body, Class<?> owner, boolean isCompact) throws AnalyzerException {
    this.form = form;
    this.body = body;
    this.isCompact = isCompact;
    this.code = body.code.instructions;
    // No jump leads to this one, so the types there are those of the parameters.
    code.insert(new InsnNode(Opcodes.NOP));
    emptyStacks(owner);
    SavedVariables saved = new SavedVariables(body.code, owner);
    this.parameters = saved.liveAt(0);
    body.shiftVariables(FIRST_VARIABLE);
    AbstractInsnNode[] original = code.toArray();
    for (int i = 0; isCompact && i < original.length; i++) {
      if (original[i] instanceof Body.Suspension && saved.isReachable(i)) {
        // A reference has a field for each class that its variable may hold, so it is left out.
        saved.liveAt(i).stream()
            .filter(slot -> !Body.isReference(slot.type()))
            .forEach(inFields::add);
      }
    }
    InsnList start = resume(parameters);
    for (int i = 0; i < original.length; i++) {
      rewrite(original[i], i, saved);
    }
    // A line or a variable may start where code that nothing reaches has been removed.
    code.add(new InsnNode(Opcodes.RETURN));
    code.insert(start);
    code.insert(dispatch());
    body.code.name = "run";
    body.code.desc = Type.getMethodDescriptor(Type.VOID_TYPE, Type.getType(Scheduler.class));
    body.code.access = Opcodes.ACC_PUBLIC;
  }

  /** Keeps in variables what lies on the operand stack at a suspension. */
  private void emptyStacks(Class<?> owner) throws AnalyzerException {
    Frame<BasicValue>[] frames =
        new Analyzer<>(new BasicInterpreter())
            .analyzeAndComputeMaxs(Type.getInternalName(owner), body.code);
    AbstractInsnNode[] original = code.toArray();
    int firstFree = body.code.maxLocals;
    for (int i = 0; i < original.length; i++) {
      if (original[i] instanceof Body.Suspension && frames[i] != null) {
        Type[] stack =
            IntStream.range(0, frames[i].getStackSize())
                .mapToObj(frames[i]::getStack)
                .map(BasicValue::getType)
                .toArray(Type[]::new);
        code.insertBefore(original[i], Body.stores(stack, firstFree));
        code.insert(original[i], Body.loads(stack, firstFree));
      }
    }
  }

  private void rewrite(AbstractInsnNode instruction, int index, SavedVariables saved) {
    if (instruction instanceof Body.Line line) {
      // Of two lines that start at one instruction, the JVM would name the first.
      if (isEmpty(line)) {
        code.remove(line);
        return;
      }
      line.line = lines.size();
      lines.add(List.copyOf(line.frames));
    } else if (instruction.getOpcode() >= 0 && !saved.isReachable(index)) {
      code.remove(instruction);
    } else if (instruction instanceof Body.Suspension) {
      code.insertBefore(instruction, suspend(saved, index));
      code.remove(instruction);
    } else if (instruction instanceof VarInsnNode || instruction instanceof IincInsnNode) {
      useField(instruction);
    } else if (instruction instanceof Body.Service service) {
      code.insertBefore(service, context());
      service.desc = Body.Service.completed(service.desc);
    } else if (instruction instanceof MethodInsnNode call && call.owner.equals(Body.OWN_FORM)) {
      call.owner = form;
      factories.add(call.desc);
    } else if (Body.isReturn(instruction)) {
      Type result = Type.getReturnType(body.code.desc);
      Body.Service leave =
          result.getSort() == Type.VOID
              ? new Body.Service("leave", Type.VOID_TYPE)
              : new Body.Service(form, FormWriter.LEAVE, Type.VOID_TYPE, result);
      leave.desc = Body.Service.completed(leave.desc);
      code.insertBefore(instruction, context());
      code.insertBefore(instruction, leave);
      code.set(instruction, new JumpInsnNode(Opcodes.GOTO, nextThread));
    }
  }

  /**
   * Restores a variable that stays in its field before each read, and saves it after each write.
   */
  private void useField(AbstractInsnNode use) {
    for (Type type : List.of(Type.INT_TYPE, Type.LONG_TYPE, Type.FLOAT_TYPE, Type.DOUBLE_TYPE)) {
      SavedVariables.Slot slot =
          new SavedVariables.Slot(SavedVariables.variableOf(use) - FIRST_VARIABLE, type);
      boolean isIncrement = use instanceof IincInsnNode && type.equals(Type.INT_TYPE);
      boolean reads = isIncrement || use.getOpcode() == type.getOpcode(Opcodes.ILOAD);
      boolean writes = isIncrement || use.getOpcode() == type.getOpcode(Opcodes.ISTORE);
      if (inFields.contains(slot) && (reads || writes)) {
        code.insertBefore(use, reads ? restore(slot) : new InsnList());
        code.insert(use, writes ? save(slot) : new InsnList());
      }
    }
  }

  private InsnList save(SavedVariables.Slot slot) {
    return Body.listOf(
        new VarInsnNode(Opcodes.ALOAD, OWN),
        new VarInsnNode(slot.type().getOpcode(Opcodes.ILOAD), FIRST_VARIABLE + slot.variable()),
        field(Opcodes.PUTFIELD, slot));
  }

  /**
   * The collector makes storing a reference dear, and the last block has mostly stored the same.
   */
  private InsnList saveIfChanged(SavedVariables.Slot slot) {
    LabelNode same = new LabelNode();
    InsnList all =
        Body.listOf(
            new VarInsnNode(Opcodes.ALOAD, OWN),
            field(Opcodes.GETFIELD, slot),
            new VarInsnNode(Opcodes.ALOAD, FIRST_VARIABLE + slot.variable()),
            new JumpInsnNode(Opcodes.IF_ACMPEQ, same));
    all.add(save(slot));
    all.add(same);
    return all;
  }

  private InsnList restore(SavedVariables.Slot slot) {
    InsnList all =
        isNull(slot)
            ? Body.listOf(new InsnNode(Opcodes.ACONST_NULL))
            : Body.listOf(new VarInsnNode(Opcodes.ALOAD, OWN), field(Opcodes.GETFIELD, slot));
    all.add(
        new VarInsnNode(slot.type().getOpcode(Opcodes.ISTORE), FIRST_VARIABLE + slot.variable()));
    return all;
  }

  private static boolean isEmpty(Body.Line line) {
    AbstractInsnNode next = line.getNext();
    while (next instanceof LabelNode) {
      next = next.getNext();
    }
    return next instanceof Body.Line;
  }

  private static InsnList context() {
    return Body.listOf(
        new VarInsnNode(Opcodes.ALOAD, OWN), new VarInsnNode(Opcodes.ALOAD, SCHEDULER));
  }

  private InsnList suspend(SavedVariables saved, int index) {
    InsnList all = new InsnList();
    for (SavedVariables.Slot slot : saved.liveAt(index)) {
      if (!isNull(slot) && !inFields.contains(slot) && !saved.isSaved(slot, index)) {
        all.add(Body.isReference(slot.type()) && !isCompact ? saveIfChanged(slot) : save(slot));
      }
    }
    all.add(
        Body.listOf(
            new VarInsnNode(Opcodes.ALOAD, OWN), new LdcInsnNode(states.size()),
            new FieldInsnNode(Opcodes.PUTFIELD, form, "state", "I"),
                new JumpInsnNode(Opcodes.GOTO, nextThread)));
    all.add(resume(saved.liveAt(index)));
    stateLines.add(lines.size() - 1);
    return all;
  }

  /** The start of a new state. */
  private InsnList resume(List<SavedVariables.Slot> live) {
    states.add(new LabelNode());
    InsnList all = Body.listOf(states.get(states.size() - 1));
    live.stream().filter(slot -> !inFields.contains(slot)).forEach(slot -> all.add(restore(slot)));
    return all;
  }

  private static boolean isNull(SavedVariables.Slot slot) {
    return slot.type().equals(BasicInterpreter.NULL_TYPE);
  }

  FieldInsnNode field(int opcode, SavedVariables.Slot slot) {
    return new FieldInsnNode(
        opcode,
        form,
        fields.computeIfAbsent(slot, unused -> "variable" + fields.size()),
        slot.type().getDescriptor());
  }

  private InsnList dispatch() {
    LabelNode found = new LabelNode();
    String scheduler = Type.getInternalName(Scheduler.class);
    return Body.listOf(
        new VarInsnNode(Opcodes.ALOAD, SCHEDULER),
        new MethodInsnNode(Opcodes.INVOKEINTERFACE, scheduler, "sweep", "()I"),
        new VarInsnNode(Opcodes.ISTORE, SWEEP),
        nextThread,
        new VarInsnNode(Opcodes.ALOAD, SCHEDULER),
        new LdcInsnNode(Type.getObjectType(form)),
        new VarInsnNode(Opcodes.ILOAD, SWEEP),
        new MethodInsnNode(
            Opcodes.INVOKEINTERFACE,
            scheduler,
            "next",
            Type.getMethodDescriptor(
                Type.getType(Activation.class), Type.getType(Class.class), Type.INT_TYPE)),
        new TypeInsnNode(Opcodes.CHECKCAST, form),
        new VarInsnNode(Opcodes.ASTORE, OWN),
        new VarInsnNode(Opcodes.ALOAD, OWN),
        new JumpInsnNode(Opcodes.IFNONNULL, found),
        new InsnNode(Opcodes.RETURN),
        found,
        new VarInsnNode(Opcodes.ILOAD, SWEEP),
        new IincInsnNode(SWEEP, -1),
        new VarInsnNode(Opcodes.ILOAD, SWEEP),
        new InsnNode(Opcodes.IAND),
        new VarInsnNode(Opcodes.ISTORE, SWEEP),
        new VarInsnNode(Opcodes.ALOAD, OWN),
        new FieldInsnNode(Opcodes.GETFIELD, form, "state", "I"),
        new TableSwitchInsnNode(
            0, states.size() - 1, states.get(0), states.toArray(LabelNode[]::new)));
  }
}
