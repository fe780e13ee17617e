package dev.cudakernel.suite.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Range;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kernels over records of arrays, inner arrays, objects and constants must give the JVM's values
 * and faults.
 */
@Tag("differential")
@Tag("brute-force")
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class ParameterDifferentialTest {
  private static final int PROGRAMS = Integer.getInteger("differential.programs", 20);
  private static final long FIRST_SEED = Long.getLong("differential.seed", 0);
  private static final Pattern INDEX = Pattern.compile("at index \\(?(\\d+)");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void randomProgramsAgreeWithTheJvm() throws Exception {
    List<Program> programs =
        LongStream.range(FIRST_SEED, FIRST_SEED + PROGRAMS)
            .mapToObj(ParameterGenerator::random)
            .toList();
    try (WholeLaunches launches = new WholeLaunches(programs, folder)) {
      launches.run(
          ParameterDifferentialTest.class,
          Stream.concat(Stream.of(folder.toString()), programs.stream().map(Program::name))
              .toList());
    }
  }

  /** Takes a folder of classes, and the names of the programs in it. */
  public static void main(String[] arguments) throws Exception {
    int launches = 0;
    int faults = 0;
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {Path.of(arguments[0]).toUri().toURL()})) {
      for (String name : Arrays.copyOfRange(arguments, 1, arguments.length)) {
        for (int seed = 0; seed < 12; seed++, launches++) {
          faults +=
              compare(loader.loadClass(name), loader.loadClass(name + "Launcher"), seed) ? 1 : 0;
        }
      }
    }
    assertThat(faults).as("launches that fault").isBetween(launches / 10, launches * 9 / 10);
    System.out.println(
        launches
            + " launches, "
            + faults
            + " with faults, agree with the JVM on "
            + Device.getDefault());
  }

  /** Tells whether the launch faulted. */
  private static boolean compare(Class<?> program, Class<?> launcher, int seed)
      throws ReflectiveOperationException {
    Method inputs = program.getMethod("inputs", int.class, int.class);
    Method kernel =
        Stream.of(program.getMethods())
            .filter(m -> m.getName().equals("run"))
            .findAny()
            .orElseThrow();
    Class<?>[] types = kernel.getParameterTypes();
    types[0] = Range.class;
    int size = seed % 4 == 0 ? 1100 : 1 + 3 * seed;
    Object[] expected = (Object[]) inputs.invoke(null, seed, size);
    Object[] actual = (Object[]) inputs.invoke(null, seed, size);
    Map<Integer, String> faults = new HashMap<>();
    for (int i = 0; i < size; i++) {
      int index = i;
      expected[0] = index;
      Batch.invoke(kernel, expected).ifPresent(thrown -> faults.put(index, Batch.fault(thrown)));
    }
    actual[0] = Range.of(size);
    Throwable thrown = Batch.invoke(launcher.getMethod("run", types), actual).orElse(null);
    String launch = program.getName() + " with seed " + seed;
    if (thrown == null) {
      Method describe = program.getMethod("describe", Object[].class);
      assertThat(faults).as(launch).isEmpty();
      assertThat(describe.invoke(null, (Object) actual))
          .as(launch)
          .isEqualTo(describe.invoke(null, (Object) expected));
      return false;
    }
    Matcher index = INDEX.matcher(String.valueOf(thrown.getMessage()));
    assertThat(index.find()).as("%s threw %s", launch, thrown).isTrue();
    assertThat(Batch.fault(thrown.getCause()))
        .as(launch)
        .isEqualTo(faults.get(Integer.valueOf(index.group(1))));
    return true;
  }
}
