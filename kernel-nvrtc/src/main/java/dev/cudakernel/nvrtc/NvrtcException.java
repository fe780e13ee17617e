package dev.cudakernel.nvrtc;

import org.jspecify.annotations.Nullable;

/** NVRTC could not be found, could not be loaded, or rejected a program. */
public final class NvrtcException extends Exception {
  private static final long serialVersionUID = 1;

  NvrtcException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
