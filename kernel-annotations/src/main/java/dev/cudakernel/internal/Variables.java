package dev.cudakernel.internal;

import dev.cudakernel.internal.Instruction.Access;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Names what a method reads from its local variables by the stores that it may come from, instead
 * of by slots. Whether a final local constant is stored, or even gets a slot, depends on the
 * version of javac and on {@code -g}, which some build tools pass and others do not.
 */
final class Variables {
  /** The method's instructions, less each store of a constant that nothing reads. */
  final List<Instruction> code = new ArrayList<>();

  private final List<Instruction> all;
  private final Map<Integer, Integer> byOffset = new HashMap<>();
  private final Map<Integer, List<String>> origins = new HashMap<>();

  Variables(List<Instruction> all) {
    this.all = all;
    Set<Integer> targets = new HashSet<>();
    for (Instruction instruction : all) {
      byOffset.put(instruction.offset(), byOffset.size());
      targets.addAll(instruction.targets());
    }
    all.stream()
        .flatMap(instruction -> instruction.access().stream())
        .map(Access::slot)
        .distinct()
        .forEach(slot -> markReaders(0, slot, "parameter" + slot));
    int stores = 0;
    for (int i = 0; i < all.size(); i++) {
      Instruction next = all.get(i);
      Access store = next.access().filter(Access::stores).orElse(null);
      if (store != null
          && !markReaders(i + 1, store.slot(), "store" + stores)
          && all.get(i - 1).pushesConstant()
          && !targets.contains(next.offset())) {
        code.remove(code.size() - 1);
      } else {
        code.add(next);
        stores += store == null ? 0 : 1;
      }
    }
  }

  /** Where the value that an instruction reads may have been stored. */
  List<String> originsOf(Instruction instruction) {
    return origins.getOrDefault(instruction.offset(), List.of());
  }

  /** Follows a slot from an instruction up to its next stores, and tells whether it is read. */
  private boolean markReaders(int first, int slot, String origin) {
    boolean read = false;
    Set<Integer> seen = new HashSet<>();
    Deque<Integer> pending = new ArrayDeque<>(List.of(first));
    while (!pending.isEmpty()) {
      int at = pending.pop();
      Instruction next = all.get(at);
      Access access = next.access().filter(found -> found.slot() == slot).orElse(null);
      if (!seen.add(at) || (access != null && access.stores())) {
        continue;
      }
      if (access != null) {
        origins.computeIfAbsent(next.offset(), unused -> new ArrayList<>()).add(origin);
        read = true;
      }
      next.targets().stream().map(byOffset::get).forEach(pending::push);
      if (next.goesOn()) {
        pending.push(at + 1);
      }
    }
    return read;
  }
}
