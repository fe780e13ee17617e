package dev.cudakernel.runtime.internal.resumable;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SimpleVerifier;

/**
 * Decides what each suspension saves and restores. A variable is restored if it is still needed,
 * and saved only if its field may not hold its value already.
 */
final class SavedVariables {
  /** The field for the values of one type that a variable holds. */
  record Slot(int variable, Type type) {}

  private final MethodNode code;
  private final List<List<Integer>> successors = new ArrayList<>();
  private final Frame<BasicValue>[] frames;
  private final BitSet[] live;

  /** Before each instruction, by variable, the field that is sure to hold its value. */
  private final @Nullable Slot[] @Nullable [] clean;

  /** The operand stack must be empty at each suspension. */
  SavedVariables(MethodNode code, Class<?> owner) throws AnalyzerException {
    this.code = code;
    int size = code.instructions.size();
    for (int i = 0; i < size; i++) {
      successors.add(new ArrayList<>());
    }
    SimpleVerifier types = new SimpleVerifier();
    types.setClassLoader(owner.getClassLoader());
    this.frames =
        new Analyzer<>(types) {
          @Override
          protected void newControlFlowEdge(int from, int to) {
            if (!successors.get(from).contains(to)) {
              successors.get(from).add(to);
            }
          }

          @Override
          protected boolean newControlFlowExceptionEdge(int from, int handler) {
            newControlFlowEdge(from, handler);
            return true;
          }
        }.analyzeAndComputeMaxs(Type.getInternalName(owner), code);
    this.live = Stream.generate(BitSet::new).limit(size).toArray(BitSet[]::new);
    this.clean = new Slot[size][];
    findLive();
    findClean();
  }

  boolean isReachable(int index) {
    return frames[index] != null;
  }

  /** The variables that are needed from an instruction on. */
  List<Slot> liveAt(int index) {
    return live[index].stream()
        .mapToObj(variable -> new Slot(variable, frames[index].getLocal(variable).getType()))
        .toList();
  }

  boolean isSaved(Slot slot, int index) {
    return slot.equals(requireNonNull(clean[index])[slot.variable]);
  }

  private static boolean isStore(AbstractInsnNode instruction) {
    return instruction.getOpcode() >= Opcodes.ISTORE && instruction.getOpcode() <= Opcodes.ASTORE;
  }

  static int variableOf(AbstractInsnNode instruction) {
    return instruction instanceof VarInsnNode access
        ? access.var
        : instruction instanceof IincInsnNode increment ? increment.var : -1;
  }

  private void findLive() {
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int i = live.length - 1; i >= 0; i--) {
        BitSet needed = new BitSet();
        for (int next : successors.get(i)) {
          needed.or(live[next]);
        }
        AbstractInsnNode instruction = code.instructions.get(i);
        if (variableOf(instruction) >= 0 && isReachable(i)) {
          needed.set(variableOf(instruction), !isStore(instruction));
        }
        changed |= !needed.equals(live[i]);
        live[i] = needed;
      }
    }
  }

  private void findClean() {
    // The caller has put the arguments into their fields.
    clean[0] = restoredAt(0);
    BitSet pending = new BitSet();
    for (int i = 0; i >= 0; i = pending.nextSetBit(0)) {
      pending.clear(i);
      AbstractInsnNode instruction = code.instructions.get(i);
      @Nullable Slot[] after =
          instruction instanceof Body.Suspension ? restoredAt(i) : requireNonNull(clean[i]).clone();
      if (isStore(instruction) || instruction instanceof IincInsnNode) {
        after[variableOf(instruction)] = null;
      }
      for (int next : successors.get(i)) {
        if (merge(after, next)) {
          pending.set(next);
        }
      }
    }
  }

  private @Nullable Slot[] restoredAt(int index) {
    @Nullable Slot[] all = new Slot[code.maxLocals];
    liveAt(index).forEach(slot -> all[slot.variable] = slot);
    return all;
  }

  private boolean merge(@Nullable Slot[] arriving, int index) {
    @Nullable Slot[] known = clean[index];
    if (known == null) {
      clean[index] = arriving.clone();
      return true;
    }
    boolean changed = false;
    for (int i = 0; i < known.length; i++) {
      if (known[i] != null && !known[i].equals(arriving[i])) {
        known[i] = null;
        changed = true;
      }
    }
    return changed;
  }
}
