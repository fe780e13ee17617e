package dev.cudakernel.suite;

import static dev.cudakernel.suite.Agreement.WIDTH;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import org.junit.jupiter.api.Test;

@SuppressWarnings("fallthrough")
class ControlFlowTest {
  private static final boolean DEBUG = false;

  @CudaKernel
  static void flow(@Index int i, long[] as, long[] bs, double[] xs, double[] ys, long[] out) {
    int a = (int) as[i];
    int b = (int) bs[i];
    int k = i * WIDTH;
    out[k++] = doWhile(a);
    out[k++] = labels(a & 15, b & 7);
    out[k++] = fallThrough(a & 7);
    out[k++] = arrows(a & 7, b);
    out[k++] = effectsInConditions(as, a & 63);
    out[k++] = pick(as, bs, a > b)[i];
    out[k] = i < 4 ? swapWhileWalking(as, bs) : 0;
    if (DEBUG) {
      System.out.println("never translated " + a);
    }
  }

  private static int doWhile(int n) {
    int count = 0;
    do {
      int step = ++count;
      if (step == 2) {
        continue;
      }
      int half = n / 2;
      n = half;
    } while (n > 1 && count < 9);
    return count;
  }

  private static int labels(int rows, int stop) {
    int sum = 0;
    outer:
    for (int r = 0, bonus = 1; r < rows; r++, bonus *= 2) {
      int c = 0;
      while (true) {
        found:
        {
          switch (++c) {
            case 2:
              continue;
            case 3:
              break found;
            case 9:
              break outer;
            default:
              if (c > r + stop) {
                continue outer;
              }
          }
          sum += bonus;
        }
        if (c == stop) {
          break;
        }
      }
      int late = 1000;
      sum += late;
    }
    return sum;
  }

  private static int fallThrough(int n) {
    int r = 0;
    switch (n) {
      case 1:
        int shared = 4;
        r += shared;
      default:
        r += 10;
      case 2, 5:
        shared = 100;
        r += shared;
        break;
      case 3:
        return -1;
      case 4:
    }
    return r;
  }

  private static long arrows(int n, int b) {
    switch (n) {
      case 0 -> b++;
      case 1, 2 -> {
        b *= 2;
      }
      default -> {}
    }
    return b
        + switch ((char) n) {
          case 0 -> b = 7;
          case 3 -> {
            for (int i = 0; ; i++) {
              if (i * i > (b & 255)) {
                yield i;
              }
            }
          }
          default -> 1L << 40;
        };
  }

  private static int effectsInConditions(long[] values, int from) {
    int i = from;
    int seen = 0;
    while (i < values.length && values[i++] == values[from] || ++seen < 3) {
      seen += i & 1;
    }
    for (int j = 0; values[j] < 1 && j < 40; j += values[j] == 0 ? 7 : 1) {
      if (j % 2 == 0) {
        continue;
      }
      seen += j;
    }
    return 100 * i + seen;
  }

  private static long[] pick(long[] first, long[] second, boolean takeFirst) {
    return takeFirst ? first : second;
  }

  private static long swapWhileWalking(long[] walked, long[] other) {
    long hash = 0;
    for (double element : walked) {
      var spare = walked;
      walked = other;
      other = spare;
      hash = 31 * hash + (long) element + walked[1];
    }
    return hash;
  }

  @Test
  void everyStatementGoesWhereJavaGoes() {
    Agreement.check(ControlFlowTest::flow, ControlFlowTestLauncher::flow);
  }
}
