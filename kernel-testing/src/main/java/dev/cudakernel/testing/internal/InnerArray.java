package dev.cudakernel.testing.internal;

import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An array within an argument's element, as the instrumented kernel and its caller each have it.
 */
record InnerArray(Object instrumented, Object original, String name) {
  /** Adds all that lie in the records of an argument, or of a part of one. */
  static void collect(
      @Nullable Object instrumented, @Nullable Object original, String name, List<InnerArray> all) {
    if (instrumented instanceof Object[] copies && original instanceof Object[] originals) {
      for (int i = 0; i < copies.length; i++) {
        collect(copies[i], originals[i], name + "[" + i + "]", all);
      }
    } else if (instrumented instanceof Record copy && original instanceof Record record) {
      for (RecordComponent component : record.getClass().getRecordComponents()) {
        String field = component.getName();
        if (component.getType().isArray()) {
          all.add(new InnerArray(read(copy, field), read(record, field), name + "." + field));
        } else if (component.getType().isRecord()) {
          collect(read(copy, field), read(record, field), name + "." + field, all);
        }
      }
    }
  }

  private static Object read(Record record, String name) {
    try {
      Field field = record.getClass().getDeclaredField(name);
      field.setAccessible(true);
      return field.get(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The component '" + name + "' of a record cannot be read", e);
    }
  }
}
