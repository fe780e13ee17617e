package dev.cudakernel.testing.internal;

import dev.cudakernel.internal.KernelDescriptor;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;

/**
 * The instrumented classes have static fields of their own. Before a launch, those that a GPU would
 * take from the running JVM get the values of the originals.
 */
final class StaticFields {
  private StaticFields() {}

  static void update(KernelDescriptor kernel, InstrumentingLoader loader) {
    for (KernelDescriptor.Static field : kernel.statics()) {
      try {
        Field original = find(field, loader.getParent());
        Field copy = find(field, loader);
        if (!copy.equals(original)) {
          update(original, copy);
        }
      } catch (ReflectiveOperationException | InaccessibleObjectException e) {
        throw new IllegalStateException(
            "The checking device cannot read the static field "
                + field.owner()
                + "."
                + field.name()
                + ". Open its package, or rebuild the kernel if the field is gone.",
            e);
      }
    }
  }

  private static Field find(KernelDescriptor.Static field, ClassLoader loader)
      throws ReflectiveOperationException {
    return Class.forName(field.owner(), true, loader).getDeclaredField(field.name());
  }

  private static void update(Field original, Field copy) throws IllegalAccessException {
    original.setAccessible(true);
    copy.setAccessible(true);
    Object value = original.get(null);
    if (!Modifier.isFinal(copy.getModifiers())) {
      copy.set(null, value);
    } else if (value != null && copy.getType().isArray()) {
      // An interface's fields must stay final.
      System.arraycopy(value, 0, copy.get(null), 0, Array.getLength(value));
    }
  }
}
