package dev.cudakernel.testing.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;

/**
 * Loads the rewritten twins of one loader's classes. The originals stay as they are, for the other
 * devices.
 */
final class Twins extends ClassLoader {
  private static final Pattern UNTOUCHED =
      Pattern.compile(
          "\\[.*|(java|javax|jdk|sun|com\\.sun|jcuda|org\\.junit|org\\.w3c|org\\.xml)\\..*"
              + "|dev\\.cudakernel\\.(runtime\\..*|nvrtc\\..*|testing\\.internal\\..*|internal\\.(GridPlace|KernelThread|Lanes))");

  static {
    registerAsParallelCapable();
  }

  Twins(ClassLoader originals) {
    super(originals);
  }

  static boolean hasTwin(String className) {
    return !UNTOUCHED.matcher(className).matches();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!hasTwin(name)) {
      return name.startsWith(Twins.class.getPackageName())
          ? Class.forName(name)
          : super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> known = findLoadedClass(name);
      return known != null ? known : findClass(name);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    Class<?> original = Class.forName(name, false, getParent());
    try (InputStream in = original.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new IOException("its loader does not give its class file");
      }
      byte[] twin = Rewriter.rewrite(in.readAllBytes(), Twins::hasTwin);
      setClassAssertionStatus(name, original.desiredAssertionStatus());
      return defineClass(name, twin, 0, twin.length);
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
}
