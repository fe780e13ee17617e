package dev.cudakernel.testing.internal;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects in a launch's arrays, as copies in the instrumented classes. Each field has a shadow
 * of its own, since threads may write different fields of one object.
 */
final class ArgumentObjects {
  /** Where an object lies, and the shadows of its array by the name of their field. */
  record Place(int index, Map<String, ShadowArray> shadows) {}

  @SuppressWarnings("ArrayRecordComponent") // No two of these are ever compared.
  private record Copied(Object[] originals, Object[] copies, Map<String, ShadowArray> shadows) {}

  private final IdentityHashMap<Object, Place> places = new IdentityHashMap<>();
  private final List<Copied> arrays = new ArrayList<>();

  static boolean areIn(Object argument) {
    Class<?> element = argument.getClass().getComponentType();
    return element != null
        && !(element.isPrimitive() || element.isArray() || element.isRecord() || element.isEnum());
  }

  @Nullable Place placeOf(Object object) {
    return places.isEmpty() ? null : places.get(object);
  }

  /** Copies an array of objects for a kernel that a loader has instrumented. */
  Object[] copy(Object[] originals, String name, ClassLoader loader) {
    try {
      Class<?> type =
          Class.forName(originals.getClass().getComponentType().getName(), true, loader);
      Object[] copies = (Object[]) java.lang.reflect.Array.newInstance(type, originals.length);
      List<Field> from = fieldsOf(originals.getClass().getComponentType());
      List<Field> to = fieldsOf(type);
      Map<String, ShadowArray> shadows = new HashMap<>();
      to.forEach(
          field ->
              shadows.put(
                  field.getName(),
                  new ShadowArray("field " + field.getName() + " of " + name, copies, false)));
      Constructor<?> blank = blankConstructor(type);
      for (int i = 0; i < copies.length; i++) {
        if (originals[i] != null) {
          copies[i] = blank.newInstance();
          for (int f = 0; f < to.size(); f++) {
            to.get(f).set(copies[i], CrossLoaderCopy.to(loader, from.get(f).get(originals[i])));
          }
          places.put(copies[i], new Place(i, shadows));
        }
      }
      arrays.add(new Copied(originals, copies, shadows));
      return copies;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "The checking device cannot copy the objects of " + name + ".", e);
    }
  }

  /** Sets each field that the kernel has written. Another launch may be writing the others. */
  void copyBack(ClassLoader loader) {
    for (Copied array : arrays) {
      List<Field> from = fieldsOf(array.copies.getClass().getComponentType());
      List<Field> to = fieldsOf(array.originals.getClass().getComponentType());
      try {
        for (int f = 0; f < to.size(); f++) {
          for (int i : requireNonNull(array.shadows.get(to.get(f).getName())).written().toArray()) {
            to.get(f)
                .set(
                    array.originals[i],
                    CrossLoaderCopy.to(loader, from.get(f).get(array.copies[i])));
          }
        }
      } catch (IllegalAccessException e) {
        throw new LinkageError("A field was opened, but cannot be set", e);
      }
    }
  }

  private static List<Field> fieldsOf(Class<?> type) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      Stream.of(level.getDeclaredFields())
          .filter(field -> !Modifier.isStatic(field.getModifiers()))
          .forEach(fields::add);
    }
    fields.forEach(field -> field.setAccessible(true));
    fields.sort(Comparator.comparing(Field::getName));
    return fields;
  }

  /**
   * Runs none of the class's constructors, as serialization does. javac warns of any direct use.
   */
  private static Constructor<?> blankConstructor(Class<?> type)
      throws ReflectiveOperationException {
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<?>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(
                factory.getMethod("getReflectionFactory").invoke(null),
                type,
                Object.class.getConstructor());
  }
}
