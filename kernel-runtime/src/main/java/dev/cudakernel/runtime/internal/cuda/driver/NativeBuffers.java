package dev.cudakernel.runtime.internal.cuda.driver;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Native memory, by its address. JNA's own {@code Memory} is not used, because it runs a thread
 * that would keep an undeployed application's classes alive.
 */
public final class NativeBuffers {
  private NativeBuffers() {}

  /** Gives the address of so many zeros, which the caller must {@link #free}. */
  public static long allocate(int bytes) {
    long address = Native.malloc(bytes);
    if (address == 0) {
      throw new OutOfMemoryError(bytes + " bytes of native memory cannot be allocated.");
    }
    new Pointer(address).clear(bytes);
    return address;
  }

  public static void free(long address) {
    Native.free(address);
  }

  /** A view, in native order, of memory that the caller keeps allocated. */
  public static ByteBuffer at(long address, int bytes) {
    return new Pointer(address).getByteBuffer(0, bytes).order(ByteOrder.nativeOrder());
  }

  /** The address of a direct buffer's first byte, whatever its position. */
  public static long addressOf(ByteBuffer direct) {
    return direct.capacity() == 0 ? 0 : Pointer.nativeValue(Native.getDirectBufferPointer(direct));
  }
}
