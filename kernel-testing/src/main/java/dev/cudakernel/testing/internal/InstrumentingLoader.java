package dev.cudakernel.testing.internal;

import dev.cudakernel.internal.KernelThread;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Loads instrumented copies of one loader's classes. The originals stay as they are, for the other
 * devices.
 */
final class InstrumentingLoader extends ClassLoader {
  private static final Pattern UNTOUCHED =
      Pattern.compile(
          "\\[.*|(java|javax|jdk|sun|com\\.sun|jcuda|org\\.junit|org\\.w3c|org\\.xml)\\..*"
              + "|dev\\.cudakernel\\.(runtime\\..*|nvrtc\\..*|testing\\.internal\\..*|internal\\.(GridPlace.*|KernelThread|Lanes|Activation|Scheduler|Bootstraps))");

  static {
    registerAsParallelCapable();
  }

  /** The instrumented class files, by their resource names. */
  private final Map<String, byte[]> files = new ConcurrentHashMap<>();

  InstrumentingLoader(ClassLoader originals) {
    super(originals);
    // The copies are in no named module, and call into these two closed packages.
    Probe.class.getModule().addExports(Probe.class.getPackageName(), getUnnamedModule());
    KernelThread.class
        .getModule()
        .addOpens(KernelThread.class.getPackageName(), getUnnamedModule());
  }

  static boolean isInstrumented(String className) {
    return !UNTOUCHED.matcher(className).matches();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!isInstrumented(name)) {
      return name.startsWith(InstrumentingLoader.class.getPackageName())
          ? Class.forName(name)
          : super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    Class<?> original = Class.forName(name, false, getParent());
    try (InputStream in = original.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new IOException("its loader does not give its class file");
      }
      byte[] instrumented =
          Instrumenter.rewrite(in.readAllBytes(), InstrumentingLoader::isInstrumented);
      files.put(name.replace('.', '/') + ".class", instrumented);
      setClassAssertionStatus(name, original.desiredAssertionStatus());
      return defineClass(name, instrumented, 0, instrumented.length);
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new LinkageError(
          "The checking device cannot rewrite "
              + name
              + ": "
              + e.getMessage()
              + ". Use the CPU device for this kernel or, if the class is too new, a newer ASM.",
          e);
    }
  }

  /** The CPU device makes its resumable forms from these files, so those are instrumented too. */
  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    byte[] instrumented = files.get(name);
    return instrumented == null
        ? super.getResourceAsStream(name)
        : new ByteArrayInputStream(instrumented);
  }
}
