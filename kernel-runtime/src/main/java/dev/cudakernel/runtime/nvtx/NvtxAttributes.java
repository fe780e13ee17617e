package dev.cudakernel.runtime.nvtx;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.runtime.internal.memory.HostMemory;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;

/** The message of a mark or a range, with what else a tool may show of it. It is immutable. */
public final class NvtxAttributes {
  // nvtxEventAttributes_v2
  private static final int BYTES = 48;
  private static final int CATEGORY = 4;
  private static final int COLOR_TYPE = 8;
  private static final int COLOR = 12;
  private static final int PAYLOAD_TYPE = 16;
  private static final int PAYLOAD = 24;

  private static final int ARGB = 1;
  private static final int INT64 = 2;
  private static final int DOUBLE = 3;

  final String message;
  final byte[] structure;

  private NvtxAttributes(String message, byte[] structure) {
    this.message = message;
    this.structure = structure;
  }

  /** A message and nothing else. */
  public static NvtxAttributes of(String message) {
    return new NvtxAttributes(requireNonNull(message, "message"), emptyStructure(BYTES, 32));
  }

  /**
   * Each NVTX structure starts with its version and size, and has a field for its message's type.
   */
  static byte[] emptyStructure(int bytes, int messageType) {
    int version = 3;
    int ascii = 1;
    return HostMemory.wrap(new byte[bytes])
        .putShort((short) version)
        .putShort((short) bytes)
        .putInt(messageType, ascii)
        .array();
  }

  /** The same, with a colour such as {@code 0xFF76B900}. */
  public NvtxAttributes withColor(int argb) {
    return with(copy -> copy.putInt(COLOR_TYPE, ARGB).putInt(COLOR, argb));
  }

  /** The same, in a category that tools can filter by. 0 is none. */
  public NvtxAttributes withCategory(int category) {
    return with(copy -> copy.putInt(CATEGORY, category));
  }

  /** The same, with a number such as a size or a step. */
  public NvtxAttributes withPayload(long payload) {
    return with(copy -> copy.putInt(PAYLOAD_TYPE, INT64).putLong(PAYLOAD, payload));
  }

  /** The same, with a number such as an error or a rate. */
  public NvtxAttributes withPayload(double payload) {
    return with(copy -> copy.putInt(PAYLOAD_TYPE, DOUBLE).putDouble(PAYLOAD, payload));
  }

  private NvtxAttributes with(UnaryOperator<ByteBuffer> change) {
    return new NvtxAttributes(message, change.apply(HostMemory.wrap(structure.clone())).array());
  }

  @Override
  public String toString() {
    return message;
  }
}
