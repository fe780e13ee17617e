package dev.cudakernel.processor.link;

import dev.cudakernel.processor.ir.MethodId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The calls that the linker is inside of, and how deep each recursion among them is.
 *
 * <p>A recursion's depth counts from the outermost call of its method. So one that starts inside
 * another has its own allowance, and needs one set of copies, not one for each level of the other.
 */
final class OpenCalls {
  /** A recursion that has reached its limit, and how deep it was at the call that is described. */
  record Level(MethodId recursion, int depth) {}

  private static final class Call {
    final MethodId id;

    /** How many calls, up to and with this one, are of a method that was open already. */
    final int repeats;

    /** The place in the stack of the outermost method that has overflowed within this call. */
    int overflowed = Integer.MAX_VALUE;

    Call(MethodId id, int repeats) {
      this.id = id;
      this.repeats = repeats;
    }
  }

  private final int maxDepth;
  private final List<Call> stack = new ArrayList<>();

  /** The place in the stack of each open method's outermost call. */
  private final Map<MethodId, Integer> outermost = new HashMap<>();

  OpenCalls(int maxDepth) {
    this.maxDepth = maxDepth;
  }

  void enter(MethodId id) {
    boolean repeated = outermost.putIfAbsent(id, stack.size()) != null;
    stack.add(new Call(id, repeats() + (repeated ? 1 : 0)));
  }

  void leave() {
    Call left = stack.remove(stack.size() - 1);
    outermost.remove(left.id, stack.size());
    if (!stack.isEmpty()) {
      noteOverflow(left.overflowed);
    }
  }

  int distinctMethods() {
    return outermost.size();
  }

  /** Whether one more call of a method would pass the kernel's depth of recursion. */
  boolean overflowsWith(MethodId id) {
    Level level = levelOf(id);
    if (level == null || level.depth + 1 < maxDepth) {
      return false;
    }
    dependOn(level);
    return true;
  }

  /** Null if the method is not open. */
  @Nullable Level levelOf(MethodId id) {
    Integer start = outermost.get(id);
    return start == null ? null : new Level(id, repeats() - stack.get(start).repeats);
  }

  /** Notes that the innermost call has code which is right only at this level. */
  void dependOn(Level level) {
    noteOverflow(outermost.getOrDefault(level.recursion, Integer.MAX_VALUE));
  }

  /** The level that the innermost call's code is for, or null if it suits any. */
  @Nullable Level dependence() {
    int place = innermost().overflowed;
    return place < stack.size() ? levelOf(stack.get(place).id) : null;
  }

  /** What to add where a kernel is too large: each level of recursion is a copy. */
  String remarkOnRecursion() {
    return repeats() > 0
        ? "; a maxDepth below " + maxDepth + " copies recursive ones less often"
        : "";
  }

  private void noteOverflow(int place) {
    // A recursion that has both started and ended inside a call says nothing about its callers.
    if (place < stack.size()) {
      innermost().overflowed = Math.min(innermost().overflowed, place);
    }
  }

  private Call innermost() {
    return stack.get(stack.size() - 1);
  }

  private int repeats() {
    return stack.isEmpty() ? 0 : innermost().repeats;
  }
}
