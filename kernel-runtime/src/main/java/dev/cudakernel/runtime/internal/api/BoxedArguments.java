package dev.cudakernel.runtime.internal.api;

import dev.cudakernel.runtime.KernelArguments;
import dev.cudakernel.runtime.LaunchConfig;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.ShapedTensorSlice;
import dev.cudakernel.runtime.Slice;
import dev.cudakernel.runtime.TensorSlice;
import dev.cudakernel.runtime.internal.backend.Value;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.spi.KernelCall;
import dev.cudakernel.runtime.spi.SliceRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Arguments as plain objects: it collects them from typed ones, and hands them to a launch. */
public final class BoxedArguments implements KernelCall {
  private static final Map<Class<?>, Class<?>> PRIMITIVE_ARRAYS =
      Map.of(
          Boolean.class,
          boolean[].class,
          Byte.class,
          byte[].class,
          Short.class,
          short[].class,
          Character.class,
          char[].class,
          Integer.class,
          int[].class,
          Long.class,
          long[].class,
          Float.class,
          float[].class,
          Double.class,
          double[].class);

  private final List<Object> values = new ArrayList<>();

  private BoxedArguments() {}

  public static Object[] collect(KernelArguments<?> arguments) {
    BoxedArguments collector = new BoxedArguments();
    arguments.writeTo(collector);
    return collector.values.toArray();
  }

  public static void requirePassable(@Nullable Object value, int position) {
    if (value == null) {
      throw new IllegalArgumentException(
          "Argument " + position + " is null. Pass 0L for a null pointer.");
    }
    if (!(value instanceof TensorSlice || value instanceof ShapedTensorSlice)) {
      var unused = typeOf(value);
    }
  }

  public static boolean isPointer(Object value) {
    return value instanceof Slice || value.getClass().isArray();
  }

  /** The type of a value or, for a pointer, of its elements. */
  static ElementType<?> typeOf(Object value) {
    if (value instanceof Slice<?> slice) {
      return Bridge.get().view(slice).type();
    }
    Class<?> type =
        value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
    Class<?> arrayType =
        type.isArray() ? type : PRIMITIVE_ARRAYS.getOrDefault(type, type.arrayType());
    return type.isArray() || PRIMITIVE_ARRAYS.containsKey(type)
        ? ElementType.of(arrayType)
        : Value.of(value).type();
  }

  public static void put(Object value, KernelCall call) {
    if (value instanceof Slice<?> slice) {
      call.putSlice(slice);
    } else if (value.getClass().isArray()) {
      call.putArray(value);
    } else if (value instanceof Boolean truth) {
      call.put(truth);
    } else if (value instanceof Byte number) {
      call.put(number);
    } else if (value instanceof Short number) {
      call.put(number);
    } else if (value instanceof Character character) {
      call.put(character);
    } else if (value instanceof Integer number) {
      call.put(number);
    } else if (value instanceof Long number) {
      call.put(number);
    } else if (value instanceof Float number) {
      call.put(number);
    } else if (value instanceof Double number) {
      call.put(number);
    } else {
      call.putValue(value);
    }
  }

  @Override
  public KernelCall put(boolean value) {
    return putValue(value);
  }

  @Override
  public KernelCall put(byte value) {
    return putValue(value);
  }

  @Override
  public KernelCall put(short value) {
    return putValue(value);
  }

  @Override
  public KernelCall put(char value) {
    return putValue(value);
  }

  @Override
  public KernelCall put(int value) {
    return putValue(value);
  }

  @Override
  public KernelCall put(long value) {
    return putValue(value);
  }

  @Override
  public KernelCall put(float value) {
    return putValue(value);
  }

  @Override
  public KernelCall put(double value) {
    return putValue(value);
  }

  @Override
  public KernelCall putSlice(Slice<?> slice) {
    return putValue(slice);
  }

  @Override
  public KernelCall putArray(Object array) {
    return putValue(array);
  }

  @Override
  public KernelCall putValue(Object value) {
    if (value instanceof SliceRecord parts) {
      parts.writeTo(this);
    } else {
      values.add(value);
    }
    return this;
  }

  @Override
  public void launch(LaunchConfig config) {
    throw noKernel();
  }

  @Override
  public void launch(Range range) {
    throw noKernel();
  }

  private static IllegalStateException noKernel() {
    return new IllegalStateException("writeTo must only hand over its arguments, and not launch.");
  }
}
