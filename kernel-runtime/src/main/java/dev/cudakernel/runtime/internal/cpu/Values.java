package dev.cudakernel.runtime.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.Combinable;
import dev.cudakernel.Reduce;
import java.lang.reflect.Array;

/** An array of the values that a kernel returns, and the loops that join them. */
record Values(Reduce operator, Object array) {
  Values(Reduce operator, Class<?> arrayType, int length) {
    this(operator, Array.newInstance(arrayType.getComponentType(), length));
  }

  Values another(int length) {
    return new Values(operator, array.getClass(), length);
  }

  /** Joins the first so many, which it may overwrite, and stores the result in {@code target}. */
  void join(int count, Values target, int place) {
    if (array instanceof int[] ints) {
      ints[0] = join(ints, count);
    } else if (array instanceof long[] longs) {
      longs[0] = join(longs, count);
    } else if (array instanceof float[] floats) {
      floats[0] = join(floats, count);
    } else if (array instanceof double[] doubles) {
      doubles[0] = join(doubles, count);
    } else if (array instanceof boolean[] booleans) {
      booleans[0] = join(booleans, count);
    } else {
      combine((Object[]) array, count);
    }
    System.arraycopy(array, 0, target.array, place, 1);
  }

  // Only sums of floats and calls of combine can show their order, so the rest take a plain loop.
  // The JIT compiles such a loop to vector instructions only if it holds no choice.

  private int join(int[] values, int count) {
    int all = values[0];
    switch (operator) {
      case SUM -> {
        for (int i = 1; i < count; i++) {
          all += values[i];
        }
      }
      case MIN -> {
        for (int i = 1; i < count; i++) {
          all = Math.min(all, values[i]);
        }
      }
      case MAX -> {
        for (int i = 1; i < count; i++) {
          all = Math.max(all, values[i]);
        }
      }
      case AND -> {
        for (int i = 1; i < count; i++) {
          all &= values[i];
        }
      }
      case OR -> {
        for (int i = 1; i < count; i++) {
          all |= values[i];
        }
      }
      default -> {
        for (int i = 1; i < count; i++) {
          all ^= values[i];
        }
      }
    }
    return all;
  }

  private long join(long[] values, int count) {
    long all = values[0];
    switch (operator) {
      case SUM -> {
        for (int i = 1; i < count; i++) {
          all += values[i];
        }
      }
      case MIN -> {
        for (int i = 1; i < count; i++) {
          all = Math.min(all, values[i]);
        }
      }
      case MAX -> {
        for (int i = 1; i < count; i++) {
          all = Math.max(all, values[i]);
        }
      }
      case AND -> {
        for (int i = 1; i < count; i++) {
          all &= values[i];
        }
      }
      case OR -> {
        for (int i = 1; i < count; i++) {
          all |= values[i];
        }
      }
      default -> {
        for (int i = 1; i < count; i++) {
          all ^= values[i];
        }
      }
    }
    return all;
  }

  private boolean join(boolean[] values, int count) {
    int set = 0;
    for (int i = 0; i < count; i++) {
      set += values[i] ? 1 : 0;
    }
    return operator == Reduce.AND ? set == count : operator == Reduce.OR ? set > 0 : set % 2 != 0;
  }

  private float join(float[] values, int count) {
    if (operator != Reduce.SUM) {
      float all = values[0];
      for (int i = 1; i < count; i++) {
        all = operator == Reduce.MIN ? Math.min(all, values[i]) : Math.max(all, values[i]);
      }
      return all;
    }
    for (int left = count; left > 1; left = (left + 1) / 2) {
      for (int i = 0; i < left / 2; i++) {
        values[i] = values[2 * i] + values[2 * i + 1];
      }
      if (left % 2 != 0) {
        values[left / 2] = values[left - 1];
      }
    }
    // A sum starts from 0, as a loop would, and so is never -0.0.
    return 0 + values[0];
  }

  private double join(double[] values, int count) {
    if (operator != Reduce.SUM) {
      double all = values[0];
      for (int i = 1; i < count; i++) {
        all = operator == Reduce.MIN ? Math.min(all, values[i]) : Math.max(all, values[i]);
      }
      return all;
    }
    for (int left = count; left > 1; left = (left + 1) / 2) {
      for (int i = 0; i < left / 2; i++) {
        values[i] = values[2 * i] + values[2 * i + 1];
      }
      if (left % 2 != 0) {
        values[left / 2] = values[left - 1];
      }
    }
    // A sum starts from 0, as a loop would, and so is never -0.0.
    return 0 + values[0];
  }

  @SuppressWarnings("unchecked") // The processor has checked that the record combines with itself.
  private static void combine(Object[] values, int count) {
    for (int left = count; left > 1; left = (left + 1) / 2) {
      for (int i = 0; i < left / 2; i++) {
        values[i] = requireNonNull(((Combinable<Object>) values[2 * i]).combine(values[2 * i + 1]));
      }
      if (left % 2 != 0) {
        values[left / 2] = values[left - 1];
      }
    }
  }
}
