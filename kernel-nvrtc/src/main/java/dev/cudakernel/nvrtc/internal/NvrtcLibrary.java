package dev.cudakernel.nvrtc.internal;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.LongByReference;
import com.sun.jna.ptr.PointerByReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls of nvrtc.h. JCuda's own binding links against version 12 alone. */
public interface NvrtcLibrary extends Library {
  static NvrtcLibrary load(Path file) {
    Map<String, Object> options = new HashMap<>();
    options.put(OPTION_STRING_ENCODING, "UTF-8");
    if (!Platform.isWindows()) {
      // RTLD_LAZY without RTLD_GLOBAL, so that two versions in one process keep their symbols
      // apart.
      options.put(OPTION_OPEN_FLAGS, 1);
    }
    // NVRTC opens its builtins by bare name, which finds them only if they are already loaded. The
    // options live as long as the library does, so they keep the builtins from being unloaded.
    List<NativeLibrary> builtins = new ArrayList<>();
    for (Path library : Installations.builtinsBeside(file)) {
      builtins.add(NativeLibrary.getInstance(library.toString(), options));
    }
    options.put("builtins", builtins);
    return Native.load(file.toString(), NvrtcLibrary.class, options);
  }

  int nvrtcVersion(int[] major, int[] minor);

  String nvrtcGetErrorString(int status);

  int nvrtcGetNumSupportedArchs(int[] count);

  int nvrtcGetSupportedArchs(int[] architectures);

  int nvrtcCreateProgram(
      PointerByReference program,
      String source,
      String name,
      int headerCount,
      @Nullable Pointer headers,
      @Nullable Pointer includeNames);

  int nvrtcDestroyProgram(PointerByReference program);

  int nvrtcCompileProgram(Pointer program, int optionCount, String[] options);

  int nvrtcGetProgramLogSize(Pointer program, LongByReference size);

  int nvrtcGetProgramLog(Pointer program, byte[] log);

  int nvrtcGetPTXSize(Pointer program, LongByReference size);

  int nvrtcGetPTX(Pointer program, byte[] ptx);

  int nvrtcGetCUBINSize(Pointer program, LongByReference size);

  int nvrtcGetCUBIN(Pointer program, byte[] cubin);
}
