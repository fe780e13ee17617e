package dev.cudakernel.runtime.internal.order;

/** What an operation does to some elements. */
public enum Access {
  /** It only needs the memory to exist, and is not ordered with other uses. */
  NONE(false, false),
  READ(true, false),
  /** It may write any of them, and reads none. */
  WRITE(false, true),
  READ_WRITE(true, true),
  /** It writes all of them, and reads none. */
  OVERWRITE(false, true);

  final boolean reads;
  final boolean writes;

  Access(boolean reads, boolean writes) {
    this.reads = reads;
    this.writes = writes;
  }

  public boolean reads() {
    return reads;
  }

  public boolean writes() {
    return writes;
  }
}
