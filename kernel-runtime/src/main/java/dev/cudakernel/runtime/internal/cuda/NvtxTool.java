package dev.cudakernel.runtime.internal.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.Function;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A profiler that has asked for NVTX calls. NVTX has no library of its own: the tool is handed
 * empty tables, and fills in the functions that it wants called. The toolkit's nvtxTypes.h defines
 * them.
 */
public final class NvtxTool {
  /** A function, as its table and its place there. */
  public enum Call {
    MARK(1, 1),
    RANGE_START(1, 4),
    RANGE_END(1, 7),
    RANGE_PUSH(1, 8),
    RANGE_POP(1, 11),
    DOMAIN_MARK(5, 1),
    DOMAIN_RANGE_START(5, 2),
    DOMAIN_RANGE_END(5, 3),
    DOMAIN_RANGE_PUSH(5, 4),
    DOMAIN_RANGE_POP(5, 5),
    DOMAIN_CREATE(5, 12),
    DOMAIN_DESTROY(5, 14),
    SYNC_CREATE(6, 1),
    SYNC_DESTROY(6, 2),
    SYNC_ACQUIRE_START(6, 3),
    SYNC_ACQUIRE_FAILED(6, 4),
    SYNC_ACQUIRE_SUCCESS(6, 5),
    SYNC_RELEASING(6, 6);

    private final int table;
    private final int place;

    Call(int table, int place) {
      this.table = table;
      this.place = place;
    }
  }

  /** Gives the tool one of the export tables. Public, because JNA calls it by reflection. */
  public interface GetExportTable extends Callback {
    @Nullable Pointer invoke(int id);
  }

  /** Gives the tool one of the function tables. */
  public interface GetFunctionTable extends Callback {
    int invoke(int table, @Nullable Pointer result, @Nullable Pointer size);
  }

  /** Tells us the tool's version. */
  public interface SetVersion extends Callback {
    void invoke(int version);
  }

  /** The entries of each table, by {@code NvtxCallbackModule}. */
  private static final int[] SIZES = {0, 16, 9, 15, 7, 16, 7};

  private static final int ROW_BYTES = 17 * Long.BYTES;
  private static final int VERSION = 3;
  private static final int CALLBACKS = 1;
  private static final int VERSION_INFO = 3;

  // The tool may use all of these for as long as the process lives.
  private final NativeLibrary library;
  private final Memory functions = new Memory((long) SIZES.length * ROW_BYTES);
  private final Memory tables = new Memory((long) SIZES.length * ROW_BYTES);
  private final Memory callbacks = new Memory(16);
  private final Memory versionInfo = new Memory(24);
  private final GetFunctionTable getFunctionTable = this::functionTable;
  private final SetVersion setVersion = version -> {};
  private final GetExportTable getExportTable =
      id -> id == CALLBACKS ? callbacks : id == VERSION_INFO ? versionInfo : null;

  private NvtxTool(String path) {
    library =
        NativeLibrary.getInstance(
            path,
            Map.of(Library.OPTION_OPEN_FLAGS, Platform.isWindows() ? -1 : Attachment.RTLD_LAZY));
    List.of(functions, tables, callbacks, versionInfo).forEach(Memory::clear);
    for (int table = 1; table < SIZES.length; table++) {
      for (int place = 1; place < SIZES[table]; place++) {
        tables.setPointer(offset(table, place), functions.share(offset(table, place)));
      }
    }
    callbacks.setLong(0, callbacks.size());
    callbacks.setPointer(8, CallbackReference.getFunctionPointer(getFunctionTable));
    versionInfo.setLong(0, versionInfo.size());
    versionInfo.setInt(8, VERSION);
    versionInfo.setPointer(16, CallbackReference.getFunctionPointer(setVersion));
  }

  /** Apart, so that without a tool nothing native is loaded. */
  private static final class Attachment {
    static final int RTLD_LAZY = 1;
    static final Optional<NvtxTool> TOOL = attach(System.getenv("NVTX_INJECTION64_PATH"));

    private static Optional<NvtxTool> attach(@Nullable String path) {
      if (path == null || path.isEmpty()) {
        return Optional.empty();
      }
      try {
        NvtxTool tool = new NvtxTool(path);
        boolean accepted =
            tool.library
                    .getFunction("InitializeInjectionNvtx2")
                    .invokeInt(new Object[] {tool.getExportTable})
                != 0;
        return accepted ? Optional.of(tool) : Optional.empty();
      } catch (LinkageError e) {
        System.getLogger("dev.cudakernel")
            .log(
                System.Logger.Level.WARNING,
                "NVTX calls are dropped, because the tool in NVTX_INJECTION64_PATH does not load: "
                    + e.getMessage());
        return Optional.empty();
      }
    }
  }

  public static Optional<NvtxTool> attached() {
    return Attachment.TOOL;
  }

  private static long offset(int table, int place) {
    return (long) table * ROW_BYTES + (long) place * Long.BYTES;
  }

  private int functionTable(int table, @Nullable Pointer result, @Nullable Pointer size) {
    if (table < 1 || table >= SIZES.length) {
      return 0;
    }
    if (result != null) {
      result.setPointer(0, tables.share(offset(table, 0)));
    }
    if (size != null) {
      size.setInt(0, SIZES[table]);
    }
    return 1;
  }

  /**
   * Calls the tool, if it has asked for that. An argument is a Long, or bytes that are passed by
   * address.
   *
   * @return a handle or an id, for the calls that give one
   */
  public long call(Call call, Object... arguments) {
    Pointer function = functions.getPointer(offset(call.table, call.place));
    return function == null ? 0 : Function.getFunction(function).invokeLong(arguments);
  }

  /** Like {@link #call}, with one more argument: a structure whose last field points to a text. */
  public long callWithText(Call call, byte[] structure, String text, Object... leading) {
    byte[] characters = (text + '\0').getBytes(UTF_8);
    try (Memory memory = new Memory((long) structure.length + characters.length)) {
      memory.write(0, structure, 0, structure.length);
      memory.write(structure.length, characters, 0, characters.length);
      memory.setPointer(structure.length - Long.BYTES, memory.share(structure.length));
      Object[] arguments = Arrays.copyOf(leading, leading.length + 1);
      arguments[leading.length] = memory;
      return call(call, arguments);
    }
  }
}
