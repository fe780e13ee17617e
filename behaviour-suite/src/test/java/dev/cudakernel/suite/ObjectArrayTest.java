package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.Index;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Arrays of ordinary objects, as parameters. */
class ObjectArrayTest extends OnDevice {
  enum Charge {
    NONE,
    POSITIVE
  }

  record Velocity(float x, float y) {}

  abstract static class Body {
    final long id;
    boolean marked;

    Body(long id) {
      this.id = id;
    }

    abstract double weight();
  }

  static class Particle extends Body {
    private float x;
    byte hits;
    double force;
    Charge charge = Charge.NONE;
    Velocity velocity = new Velocity(1, 2);

    Particle(int id) {
      super(id);
      x = id * id;
    }

    void move(float time) {
      x += time * velocity.x();
      velocity = new Velocity(velocity.y(), -velocity.x());
      hits += 100;
    }

    @Override
    double weight() {
      return id + 0.5;
    }

    @Override
    public String toString() {
      return List.of(id, marked, x, hits, force, charge, velocity).toString();
    }
  }

  static final class Counter {
    int count;
    short other;
  }

  @CudaKernel
  static void move(@Index int i, Particle[] all, float time) {
    all[i].move(time);
    all[i].move(time);
    all[i].charge = i % 2 == 0 ? Charge.POSITIVE : Charge.NONE;
  }

  @CudaKernel
  static void attract(@Index int i, Particle[] all, Particle[] others) {
    Particle own = all[i];
    Particle nearest = null;
    for (Particle other : others) {
      if (other != own
          && (nearest == null || Math.abs(other.x - own.x) < Math.abs(nearest.x - own.x))) {
        nearest = other;
      }
    }
    Body partner = i == 2 ? new Particle(50) : nearest;
    own.force = partner.weight();
    own.marked = partner == others[1];
  }

  /** Two calls share each object, and write different fields of it. */
  @CudaKernel
  static void count(@Index int i, Counter[] counters) {
    if (i % 2 == 0) {
      counters[i / 2].count += i + 1;
    } else {
      counters[i / 2].other--;
    }
  }

  private static Particle[] particles() {
    return IntStream.range(0, 5).mapToObj(Particle::new).toArray(Particle[]::new);
  }

  @Test
  void aPlainCallWritesTheFieldsBackIntoTheSameObjects() {
    Particle[] expected = particles();
    IntStream.range(0, 5).forEach(i -> move(i, expected, 0.5f));
    IntStream.range(0, 5).forEach(i -> attract(i, expected, expected));
    Particle[] all = particles();
    Particle[] same = all.clone();
    ObjectArrayTestLauncher.move(Range.of(5), all, 0.5f);
    ObjectArrayTestLauncher.attract(Range.of(5), all, all);

    assertThat(all).containsExactly(same);
    assertThat(Arrays.toString(all)).isEqualTo(Arrays.toString(expected));
  }

  @Test
  void aViewOfAHeapSliceIsSomeOfTheObjects() {
    Particle[] all = particles();
    ObjectArrayTestLauncher.move(Range.of(2), Slice.onHostObjects(all).slice(3, 5), 1);

    assertThat(all).extracting(particle -> (int) particle.hits).containsExactly(0, 0, 0, -56, -56);
  }

  @Test
  void aDeviceSliceHoldsTheFields() {
    Counter[] counters = {new Counter(), new Counter()};
    Counter last = counters[1];
    DeviceSlice<Counter[]> slice = own(device.copyOfObjects(counters));
    ObjectArrayTestLauncher.count(Range.of(4), slice);

    assertThat(last.count).isZero();
    assertThat(slice.toArray()).extracting(counter -> counter.count).containsExactly(1, 3);
    slice.copyTo(counters);
    assertThat(List.of(last.count, (int) last.other)).containsExactly(3, -1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.copyOfObjects(particles()))
        .withMessageContaining("constructor without parameters");
  }

  @Test
  void aFaultIsJavas() {
    Particle[] one = {new Particle(1)};
    Faults.assertSameAsJava(
        () -> move(1, one, 1), () -> ObjectArrayTestLauncher.move(Range.of(2), one, 1));
  }

  @Test
  void aBadElementIsNamedBeforeAnythingIsWritten() {
    Particle[] all = particles();
    String before = all[0].toString();
    all[3] = all[1];
    assertRefused(all, all, "element 1 of argument 'all'", "element 3 of argument 'all'");
    all[3] = new Particle(3) {};
    assertRefused(all, all, "Element 3", "own class");
    all[3] = null;
    assertRefused(all, all, "Element 3", "is null");
    all[3] = new Particle(3);
    all[3].velocity = null;
    assertRefused(all, all, "Element 3", "null in 'velocity'");
    all[3] = new Particle(3);
    assertRefused(
        all, all.clone(), "element 0 of argument 'all'", "element 0 of argument 'others'");

    assertThat(all[0]).hasToString(before);
  }

  private static void assertRefused(Particle[] all, Particle[] others, String... parts) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ObjectArrayTestLauncher.attract(Range.of(1), all, others))
        .withMessageContainingAll(parts);
  }
}
