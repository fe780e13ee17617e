package dev.cudakernel.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Slice;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** A folder of sources and classes that is compiled piece by piece, as a build tool would. */
record Project(Path folder, List<Path> libraries) {
  Project(Path folder, Project... libraries) {
    this(folder, Arrays.stream(libraries).map(Project::classes).toList());
  }

  Path classes() {
    return folder.resolve("classes");
  }

  Path write(String name, byte[] content) throws IOException {
    Path file = folder.resolve("src/demo").resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  /** Compiles just these sources, and gives the errors. */
  List<String> compile(String option, String... sources) throws IOException {
    return compile(List.of(option), sources);
  }

  List<String> compile(List<String> given, String... sources) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String source : sources) {
      JavaFileObject text = Compilations.source(source);
      files.add(
          write(
              Path.of(text.getName()).getFileName().toString(),
              Compilations.text(text).getBytes(UTF_8)));
    }
    String classPath =
        Stream.concat(Stream.of(Files.createDirectories(classes())), libraries.stream())
                .map(Path::toString)
                .collect(joining(File.pathSeparator))
            + File.pathSeparator
            + System.getProperty("java.class.path");
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> log = new DiagnosticCollector<>();
    try (StandardJavaFileManager manager = javac.getStandardFileManager(null, Locale.ROOT, UTF_8)) {
      List<String> options = new ArrayList<>(given);
      options.addAll(
          List.of(
              "-d",
              classes().toString(),
              "-s",
              Files.createTempDirectory(folder, "generated").toString(),
              "-cp",
              classPath,
              "-processor",
              CudaKernelProcessor.class.getName()));
      javac
          .getTask(null, manager, log, options, null, manager.getJavaFileObjectsFromPaths(files))
          .call();
    }
    return Compilations.messages(
        log.getDiagnostics().stream().filter(d -> d.getKind() == Diagnostic.Kind.ERROR).toList());
  }

  Project build(String... sources) throws IOException {
    assertThat(compile("-Acudakernel.nvrtc=off", sources)).isEmpty();
    return this;
  }

  String resource(String name) throws IOException {
    return Files.readString(classes().resolve("demo").resolve(name));
  }

  /** Launches {@code K.run(int[] out)} on the CPU device, in a class loader of its own. */
  int run() throws Throwable {
    List<URL> urls = new ArrayList<>();
    for (Path path : Stream.concat(Stream.of(classes()), libraries.stream()).toList()) {
      urls.add(path.toUri().toURL());
    }
    try (URLClassLoader loader =
            new URLClassLoader(urls.toArray(URL[]::new), getClass().getClassLoader());
        DeviceSlice<int[]> out = Device.cpu().allocate(int[].class, 1)) {
      loader
          .loadClass("demo.KLauncher")
          .getMethod("run", LaunchConfig.class, Slice.class)
          .invoke(null, LaunchConfig.of(1, 1), out);
      return out.toArray()[0];
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
