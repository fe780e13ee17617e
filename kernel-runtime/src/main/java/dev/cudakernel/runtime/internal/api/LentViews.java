package dev.cudakernel.runtime.internal.api;

import dev.cudakernel.runtime.internal.cuda.driver.NativeBuffers;
import dev.cudakernel.runtime.internal.memory.ArrayMemory;
import dev.cudakernel.runtime.internal.memory.ElementType;
import dev.cudakernel.runtime.internal.memory.LentMemory;
import dev.cudakernel.runtime.internal.order.View;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Makes views of the user's buffers, files and native memory. */
public final class LentViews {
  private LentViews() {}

  public static <A> View<A> ofBuffer(ByteBuffer buffer, Class<A> arrayType) {
    ElementType<A> type = plainType(arrayType);
    ByteBuffer rest = buffer.slice();
    if (type.alignment() > 1 && buffer.order() != ByteOrder.nativeOrder()) {
      throw new IllegalArgumentException(
          "The buffer is "
              + buffer.order()
              + ", but a device reads a "
              + type
              + " as "
              + ByteOrder.nativeOrder()
              + ". Call order(ByteOrder.nativeOrder()) before filling it.");
    }
    if (rest.capacity() % type.size() != 0) {
      throw new IllegalArgumentException(
          "The buffer has "
              + rest.capacity()
              + " bytes left, but an element of a "
              + type
              + " takes "
              + type.size()
              + ". Limit it to a multiple of that.");
    }
    long length = rest.capacity() / type.size();
    if (rest.hasArray()) {
      // So a launch sees that it overlaps another slice of that array.
      return View.onHost(
          new ArrayMemory<>(ElementType.of(byte[].class), rest.array()),
          type,
          rest.arrayOffset(),
          length);
    }
    long address = rest.isDirect() ? NativeBuffers.addressOf(rest) : 0;
    LentMemory memory =
        LentMemory.of(
            rest.capacity(), address, null, (offset, bytes) -> rest.slice((int) offset, bytes));
    return View.onHost(memory, type, 0, length);
  }

  public static <A> View<A> ofFile(Path path, long offset, Class<A> arrayType, long length)
      throws IOException {
    ElementType<A> type = plainType(arrayType);
    long bytes = type.bytes(length);
    if (offset < 0) {
      throw new IllegalArgumentException(
          path + " cannot be mapped from byte " + offset + ". Pass 0 or more.");
    }
    try (FileChannel file = FileChannel.open(path)) {
      if (file.size() - offset < bytes) {
        throw new IllegalArgumentException(
            path
                + " has "
                + file.size()
                + " bytes, but a "
                + type
                + " of length "
                + length
                + " from byte "
                + offset
                + " on needs "
                + Long.toUnsignedString(offset + bytes)
                + ". Check that the file is whole, or map less of it.");
      }
      LentMemory memory =
          LentMemory.of(
              bytes,
              0,
              null,
              (at, size) -> file.map(FileChannel.MapMode.READ_ONLY, offset + at, size));
      return View.onHost(memory, type, 0, length);
    }
  }

  public static <A> View<A> ofAddress(
      Class<A> arrayType, long address, long length, @Nullable Object owner) {
    ElementType<A> type = plainType(arrayType);
    long bytes = type.bytes(length);
    if (address == 0 && bytes > 0) {
      throw new IllegalArgumentException(
          "Address 0 cannot hold "
              + length
              + " elements. Pass the address of native memory; a segment on the heap has none.");
    }
    LentMemory memory =
        LentMemory.of(
            bytes,
            address,
            owner,
            (offset, size) ->
                size == 0 ? ByteBuffer.allocate(0) : NativeBuffers.at(address + offset, size));
    return View.onHost(memory, type, 0, length);
  }

  private static <A> ElementType<A> plainType(Class<A> arrayType) {
    ElementType<A> type = ElementType.of(arrayType);
    var unused = type.bytes(0);
    if (!type.isPlainData()) {
      throw new IllegalArgumentException(
          "Bytes cannot be seen as a "
              + type
              + ": not every pattern of bits is a boolean or an enum constant. Use an integer type"
              + " instead.");
    }
    return type;
  }
}
