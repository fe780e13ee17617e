package dev.cudakernel.runtime.internal.resumable;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Resolves the names in a class's instructions as the JVM would, without initialising anything. */
final class Members {
  private final Map<Class<?>, Map<String, Member>> declared = new HashMap<>();
  private final Map<Class<?>, Optional<ClassNode>> files = new HashMap<>();

  static Class<?> load(String internalName, Class<?> from) {
    try {
      return Class.forName(internalName.replace('/', '.'), false, from.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new LinkageError(from.getName() + " names the missing class " + internalName, e);
    }
  }

  /** Whether one class's code can name another. */
  static boolean sees(Class<?> from, Class<?> type) {
    try {
      return Class.forName(type.getName(), false, from.getClassLoader()) == type
          && from.getModule().canRead(type.getModule());
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  static boolean shareAPackage(Class<?> one, Class<?> other) {
    return one.getClassLoader() == other.getClassLoader()
        && one.getPackageName().equals(other.getPackageName());
  }

  /**
   * What an instruction uses. It is null for another kind of instruction, a method of an array or a
   * handle, and a class that is missing, since the code may never get there.
   */
  @Nullable Member usedBy(AbstractInsnNode instruction, Class<?> from) {
    return instruction instanceof MethodInsnNode call
        ? find(call.owner, call.name + call.desc, from)
        : instruction instanceof FieldInsnNode field
            ? find(field.owner, field.name + ":" + field.desc, from)
            : null;
  }

  @Nullable Member find(String owner, String signature, Class<?> from) {
    try {
      return owner.startsWith("[") ? null : find(load(owner, from), signature);
    } catch (LinkageError missing) {
      return null;
    }
  }

  @Nullable Member find(Class<?> owner, String signature) {
    for (Class<?> level = owner; level != null; level = level.getSuperclass()) {
      Member member = declared.computeIfAbsent(level, Members::bySignature).get(signature);
      if (member != null) {
        return member;
      }
    }
    // Of the interfaces' methods, this list has only the most specific.
    return Stream.of(owner.getMethods())
        .filter(method -> signatureOf(method).equals(signature))
        .findFirst()
        .orElse(null);
  }

  private static Map<String, Member> bySignature(Class<?> type) {
    Map<String, Member> members = new HashMap<>();
    for (Method method : type.getDeclaredMethods()) {
      members.put(signatureOf(method), method);
    }
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      members.put(signatureOf(constructor), constructor);
    }
    for (Field field : type.getDeclaredFields()) {
      members.put(field.getName() + ":" + Type.getDescriptor(field.getType()), field);
    }
    return members;
  }

  private static String signatureOf(Executable code) {
    return code instanceof Method method
        ? method.getName() + Type.getMethodDescriptor(method)
        : "<init>" + Type.getConstructorDescriptor((Constructor<?>) code);
  }

  /** Null if the class's loader does not give its class file. */
  @Nullable MethodNode codeOf(Executable method) {
    String signature = signatureOf(method);
    return fileOf(method.getDeclaringClass()).stream()
        .flatMap(file -> file.methods.stream())
        .filter(node -> signature.equals(node.name + node.desc))
        .findAny()
        .orElse(null);
  }

  /** Supplies the file of a class that was generated. */
  void addFile(Class<?> type, ClassNode file) {
    files.put(type, Optional.of(file));
  }

  @Nullable String sourceFileOf(Class<?> type) {
    return fileOf(type).map(file -> file.sourceFile).orElse(null);
  }

  private Optional<ClassNode> fileOf(Class<?> type) {
    return files.computeIfAbsent(type, Members::read);
  }

  private static Optional<ClassNode> read(Class<?> type) {
    try (InputStream in = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
      if (in == null) {
        return Optional.empty();
      }
      ClassNode file = new ClassNode();
      new ClassReader(in).accept(file, ClassReader.SKIP_FRAMES);
      return Optional.of(file);
    } catch (IOException e) {
      throw new UncheckedIOException("The class file of " + type.getName() + " cannot be read.", e);
    }
  }
}
