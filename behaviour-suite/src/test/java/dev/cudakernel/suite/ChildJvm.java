package dev.cudakernel.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** Another JVM with this one's class path and device, for what needs a process of its own. */
final class ChildJvm {
  /** For a test of what only the default choice does, when this JVM was told to use a binding. */
  static final String DEFAULT_BINDING = "-Dcudakernel.binding=";

  private final List<String> command = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();

  ChildJvm(String... options) {
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path")));
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("cudakernel."))
        .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
    command.addAll(List.of(options));
  }

  record Outcome(int status, String output) {
    String successfulOutput() {
      assertThat(status).as(output).isZero();
      return output;
    }
  }

  ChildJvm with(String variable, String value) {
    environment.put(variable, value);
    return this;
  }

  Outcome run(Class<?> main, String... arguments) {
    return execute(
            Stream.of(command, List.of(main.getName()), List.of(arguments))
                .flatMap(List::stream)
                .toList(),
            environment)
        .orElseThrow();
  }

  /** Empty if there is no such program. */
  static Optional<Outcome> execute(List<String> command, Map<String, String> environment) {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process process;
    try {
      process = builder.start();
    } catch (IOException notInstalled) {
      return Optional.empty();
    }
    // Read apart, so that a test's timeout can interrupt the wait and end the child.
    FutureTask<byte[]> output = new FutureTask<>(process.getInputStream()::readAllBytes);
    new Thread(output).start();
    try {
      return Optional.of(new Outcome(process.waitFor(), new String(output.get(), UTF_8)));
    } catch (InterruptedException | ExecutionException e) {
      throw new AssertionError(e);
    } finally {
      process.destroyForcibly();
    }
  }
}
