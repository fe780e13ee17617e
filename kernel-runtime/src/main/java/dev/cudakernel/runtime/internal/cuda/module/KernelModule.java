package dev.cudakernel.runtime.internal.cuda.module;

import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_FUNC_ATTRIBUTE_NUM_REGS;
import static dev.cudakernel.runtime.internal.cuda.driver.Cuda.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.DeviceProperties;
import dev.cudakernel.runtime.internal.Background;
import dev.cudakernel.runtime.internal.Deployment;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.LoadedKernel;
import dev.cudakernel.runtime.internal.cuda.driver.Context;
import dev.cudakernel.runtime.internal.cuda.driver.DriverLoader;
import dev.cudakernel.runtime.internal.cuda.driver.Status;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A kernel's module on one GPU, with its entry variants. */
public final class KernelModule implements LoadedKernel {
  private final Context context;
  private final List<Long> functions = new ArrayList<>();

  /** Without a coarse entry, whose blocks are not those that the user asks about. */
  private final List<Long> ordinary;

  private final long general;
  private final long total;
  private final int maxBlockThreads;
  private final int staticSharedBytes;

  public KernelModule(
      Context context,
      long module,
      List<String> symbols,
      int firstOrdinary,
      @Nullable String totalSymbol,
      DeviceProperties device) {
    this.context = context;
    // Loops, because the first result of a program would wait for the JVM to link each stream.
    for (String symbol : symbols) {
      functions.add(function(context, module, symbol, device.maxSharedBytes()));
    }
    this.total =
        totalSymbol == null ? 0 : function(context, module, totalSymbol, device.maxSharedBytes());
    this.ordinary = functions.subList(firstOrdinary, functions.size());
    this.general = functions.get(functions.size() - 1);
    this.staticSharedBytes = attribute(context, general, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    int least = Integer.MAX_VALUE;
    for (long function : ordinary) {
      least =
          Math.min(least, attribute(context, function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
    }
    this.maxBlockThreads = least;
  }

  public static KernelModule load(Context context, KernelCode code, DeviceProperties device) {
    long[] module = new long[1];
    byte[] loaded =
        new ImageSearch(
                code,
                device.architecture(),
                DriverLoader.cudaVersion(),
                image -> offer(context, module, image))
            .load();
    boolean foreign = code.descriptor().traits().contains(KernelDescriptor.Trait.FOREIGN);
    List<String> symbols = new ArrayList<>();
    for (KernelDescriptor.Entry entry : code.descriptor().entries()) {
      symbols.add(foreign ? linkName(entry.symbol(), loaded) : entry.symbol());
    }
    int firstOrdinary = code.descriptor().entries().get(0).coarse() == null ? 0 : 1;
    if (!Deployment.outlivesRuntime(code.launcher().type())) {
      // Its application may be undeployed. Launches in flight and graphs keep the code reachable.
      Background.whenUnreachable(
          code,
          () ->
              context.releaseInBackground(
                  "cuModuleUnload", driver -> driver.cuModuleUnload(module[0])));
    }
    KernelDescriptor.Reduction reduction = code.descriptor().reduction();
    String total = reduction == null ? null : reduction.total();
    return new KernelModule(context, module[0], symbols, firstOrdinary, total, device);
  }

  private static int offer(Context context, long[] module, byte[] image) {
    int status = context.current().cuModuleLoadData(module, image);
    if (Status.isSticky(status)) {
      context.check("cuModuleLoadData", status);
    }
    return status;
  }

  /** Unless it is extern "C", a kernel's symbol also spells its parameters. It has no overloads. */
  private static String linkName(String name, byte[] image) {
    return Pattern.compile("(?<!\\w)_Z" + name.length() + Pattern.quote(name) + "\\w+")
        .matcher(new String(image, StandardCharsets.ISO_8859_1))
        .results()
        .map(MatchResult::group)
        .min(Comparator.comparingInt(String::length))
        .orElse(name);
  }

  private static long function(Context context, long module, String symbol, int maxSharedBytes) {
    long[] found = new long[1];
    context.check(
        "cuModuleGetFunction", context.current().cuModuleGetFunction(found, module, symbol));
    long function = found[0];
    // Without this, a block gets at most 48 KB.
    int dynamic =
        maxSharedBytes - attribute(context, function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    context.check(
        "cuFuncSetAttribute",
        context
            .current()
            .cuFuncSetAttribute(
                function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, dynamic));
    return function;
  }

  private static int attribute(Context context, long function, int attribute) {
    int[] value = new int[1];
    context.check(
        "cuFuncGetAttribute", context.current().cuFuncGetAttribute(value, attribute, function));
    return value[0];
  }

  public long entry(int number) {
    return functions.get(number);
  }

  /** For a kernel that returns a value, the function that joins the results of its blocks. */
  public long total() {
    return total;
  }

  @Override
  public int maxBlockThreads() {
    return maxBlockThreads;
  }

  @Override
  public int staticSharedBytes() {
    return staticSharedBytes;
  }

  @Override
  public long handle() {
    return general;
  }

  @Override
  public int registers() {
    return attribute(context, ordinary.get(0), CU_FUNC_ATTRIBUTE_NUM_REGS);
  }

  @Override
  public int maxResidentBlocks(int blockThreads, int dynamicSharedBytes) {
    int each =
        ordinary.stream()
            .mapToInt(function -> occupancy(function, blockThreads, dynamicSharedBytes))
            .min()
            .orElseThrow();
    return each * context.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  }

  @Override
  public int occupancy(int blockThreads, int dynamicSharedBytes) {
    return occupancy(ordinary.get(0), blockThreads, dynamicSharedBytes);
  }

  private int occupancy(long function, int blockThreads, int dynamicSharedBytes) {
    int[] blocks = new int[1];
    context.check(
        "cuOccupancyMaxActiveBlocksPerMultiprocessor",
        context
            .current()
            .cuOccupancyMaxActiveBlocksPerMultiprocessor(
                blocks, function, blockThreads, dynamicSharedBytes));
    return blocks[0];
  }
}
