package dev.cudakernel.suite.differential;

import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Loads a folder's classes, with copies of the libraries that count their jumps. That finds the
 * inputs on which a method takes too long or never ends, and finds the same ones on every machine.
 * The copies also tell when a method looks at the bits of a NaN, which Java leaves open.
 */
public final class StepLimit extends URLClassLoader {
  private static final int STEPS = 50_000;
  private static final Pattern LIBRARIES =
      Pattern.compile("(org\\.apache\\.commons\\.math3|com\\.google\\.common|org\\.joml)\\..*");
  private static final ThreadLocal<int[]> TAKEN = ThreadLocal.withInitial(() -> new int[1]);
  private static final ThreadLocal<Boolean> READ_NAN = ThreadLocal.withInitial(() -> false);

  /** Ends a call that has used up its steps. */
  static final class Exceeded extends Error {
    private static final long serialVersionUID = 1;
  }

  StepLimit(Path folder) throws MalformedURLException {
    super(new URL[] {folder.toUri().toURL()}, StepLimit.class.getClassLoader());
    setDefaultAssertionStatus(true);
  }

  static void reset() {
    TAKEN.get()[0] = 0;
    READ_NAN.set(false);
  }

  /** Whether this thread has read the raw bits of a NaN since the last reset. */
  static boolean hasReadNaN() {
    return READ_NAN.get();
  }

  /** The copies call this in place of the method of {@link Float}. */
  public static int floatToRawIntBits(float value) {
    READ_NAN.set(READ_NAN.get() || Float.isNaN(value));
    return Float.floatToRawIntBits(value);
  }

  /** The copies call this before each jump. */
  public static void step() {
    if (++TAKEN.get()[0] > STEPS) {
      reset();
      // A class whose initialiser threw could never be used again.
      if (StackWalker.getInstance()
          .walk(frames -> frames.noneMatch(frame -> frame.getMethodName().equals("<clinit>")))) {
        throw new Exceeded();
      }
    }
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!LIBRARIES.matcher(name).matches()) {
      return super.loadClass(name, resolve);
    }
    Class<?> known = findLoadedClass(name);
    if (known != null) {
      return known;
    }
    try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] copy = counting(new ClassReader(in));
      return defineClass(name, copy, 0, copy.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private static byte[] counting(ClassReader original) {
    ClassWriter copy = new ClassWriter(0);
    original.accept(
        new ClassVisitor(Opcodes.ASM9, copy) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return new Counting(super.visitMethod(access, name, descriptor, signature, exceptions));
          }
        },
        0);
    return copy.toByteArray();
  }

  private static final class Counting extends MethodVisitor {
    Counting(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
      String owner = Type.getInternalName(StepLimit.class);
      super.visitMethodInsn(Opcodes.INVOKESTATIC, owner, "step", "()V", false);
      super.visitJumpInsn(opcode, label);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      boolean watched = owner.equals("java/lang/Float") && name.equals("floatToRawIntBits");
      super.visitMethodInsn(
          opcode,
          watched ? Type.getInternalName(StepLimit.class) : owner,
          name,
          descriptor,
          isInterface);
    }
  }
}
