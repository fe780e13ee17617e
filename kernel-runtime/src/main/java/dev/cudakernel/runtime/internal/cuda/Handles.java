package dev.cudakernel.runtime.internal.cuda;

import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUstream;

/** JCuda's handles, with the native value that it keeps protected. */
final class Handles {
  private Handles() {}

  static CUdeviceptr pointer(long address) {
    return new CUdeviceptr().withByteOffset(address);
  }

  static final class Context extends CUcontext {
    long value() {
      return getNativePointer();
    }
  }

  static final class Stream extends CUstream {
    long value() {
      return getNativePointer();
    }
  }

  static final class Function extends CUfunction {
    long value() {
      return getNativePointer();
    }
  }

  static final class Address extends CUdeviceptr {
    long value() {
      return getNativePointer();
    }
  }

  static final class Event extends CUevent {
    long value() {
      return getNativePointer();
    }
  }

  static final class Graph extends CUgraph {
    long value() {
      return getNativePointer();
    }
  }
}
