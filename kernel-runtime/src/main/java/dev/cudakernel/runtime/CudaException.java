package dev.cudakernel.runtime;

import org.jspecify.annotations.Nullable;

/** The driver refused a call, or could not be reached. The message ends with a remedy. */
public final class CudaException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The call that failed. */
  private final String call;

  /** Its status. */
  private final int code;

  /** A failure of the named call. */
  public CudaException(String call, int code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.call = call;
    this.code = code;
  }

  /** The driver call that failed, such as {@code cuMemAlloc}. */
  public String call() {
    return call;
  }

  /** The {@code CUresult}, such as 2 for {@code CUDA_ERROR_OUT_OF_MEMORY}. */
  public int code() {
    return code;
  }
}
