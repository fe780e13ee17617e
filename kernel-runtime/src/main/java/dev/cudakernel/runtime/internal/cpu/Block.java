package dev.cudakernel.runtime.internal.cpu;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.Dim3;
import dev.cudakernel.runtime.internal.memory.ElementType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A block's place in the grid, and its shared arrays. */
final class Block {
  final int[] index = new int[3];
  final Block[] cluster;
  final int rankInCluster;

  /**
   * A shared array.
   *
   * @param offset where it starts in dynamic shared memory, or -1 for a static one
   * @param dynamicEnd how many dynamic bytes it and the earlier ones take
   */
  private record Shared(Object array, long offset, long dynamicEnd) {}

  /** Both are replaced when they grow, so that reading them takes no lock. */
  private volatile Shared[] shared = {};

  /** The shared arrays and their rows. */
  private volatile Object[] places = {};

  private @Nullable NamedBarriers namedBarriers;

  Block(Block[] cluster, int rankInCluster) {
    this.cluster = cluster;
    this.rankInCluster = rankInCluster;
  }

  /** For a {@link BlockRunner}. JVM threads find theirs in {@link BlockWaits}. */
  NamedBarriers namedBarriers() {
    if (namedBarriers == null) {
      namedBarriers = new NamedBarriers();
    }
    return namedBarriers;
  }

  /** Splits a running number into coordinates, with x varying fastest. */
  static void locate(long number, Dim3 size, int[] coordinates) {
    coordinates[0] = (int) (number % size.x());
    coordinates[1] = (int) (number / size.x() % size.y());
    coordinates[2] = (int) (number / size.x() / size.y());
  }

  /**
   * The array of a declaration, or null if no thread has reached that yet. Shared arrays are
   * declared at the kernel's top level, so all threads count them alike.
   */
  @Nullable Object shared(int ordinal) {
    Shared[] known = shared;
    return ordinal < known.length ? known[ordinal].array : null;
  }

  /** How many bytes of dynamic shared memory the declarations before one have taken. */
  long dynamicBytesBefore(int ordinal) {
    return ordinal == 0 ? 0 : shared[ordinal - 1].dynamicEnd;
  }

  /** Makes a declaration's array, unless another thread has. */
  synchronized Object declare(
      int ordinal, Class<?> arrayType, int[] lengths, long offset, long dynamicEnd) {
    if (ordinal == shared.length) {
      Object array = garbage(arrayType, lengths, 0);
      Object[] rows = lengths.length > 1 ? (Object[]) array : new Object[0];
      Object[] morePlaces = Arrays.copyOf(places, places.length + 1 + rows.length);
      morePlaces[places.length] = array;
      System.arraycopy(rows, 0, morePlaces, places.length + 1, rows.length);
      Shared[] more = Arrays.copyOf(shared, ordinal + 1);
      more[ordinal] = new Shared(array, offset, dynamicEnd);
      places = morePlaces;
      shared = more;
    }
    return shared[ordinal].array;
  }

  /** A static array is promised no more than its alignment. */
  long offsetOf(Object array) {
    for (Shared each : shared) {
      if (each.array == array && each.offset >= 0) {
        return each.offset;
      }
    }
    return KernelDescriptor.SHARED_ALIGNMENT;
  }

  /** A number that means the same array in each block, or -1 if it is not shared. */
  int placeOf(Object array) {
    return Arrays.asList(places).indexOf(array);
  }

  Object arrayAt(int place) {
    if (place >= places.length) {
      throw new IllegalStateException(
          "That block has not started yet. Call Cluster.sync() before you reach into it.");
    }
    return places[place];
  }

  /** Not zeros, so that a kernel which counts on them fails here as it would on a GPU. */
  private static Object garbage(Class<?> arrayType, int[] lengths, int depth) {
    Object array = Array.newInstance(arrayType.getComponentType(), lengths[depth]);
    if (depth < lengths.length - 1) {
      Arrays.setAll(
          (Object[]) array, i -> garbage(arrayType.getComponentType(), lengths, depth + 1));
    } else if (arrayType.getComponentType().isPrimitive() && lengths[depth] > 0) {
      fillWithGarbage(ElementType.of(arrayType), array, lengths[depth]);
    }
    return array;
  }

  /**
   * It runs for each block, so it doubles the filled part, where HostCopy would convert each
   * element.
   */
  private static <A> void fillWithGarbage(ElementType<A> type, Object array, int length) {
    byte[] element = new byte[type.size()];
    Arrays.fill(element, (byte) 0x7F);
    type.read(ByteBuffer.wrap(element), type.arrayType().cast(array), 0, 1);
    for (int done = 1; done < length; done *= 2) {
      System.arraycopy(array, 0, array, done, Math.min(done, length - done));
    }
  }
}
