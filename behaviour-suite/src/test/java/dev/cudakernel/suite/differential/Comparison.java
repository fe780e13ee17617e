package dev.cudakernel.suite.differential;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.runtime.Device;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Compares callees with the JVM: on a GPU if there is one, and otherwise through g++. */
final class Comparison {
  static final long SEED = Long.getLong("differential.seed", 0);
  private static final int BATCH = 20;
  private static final int BATCH_ON_GPU = 3;

  private final Path folder;
  private final Queue<CalleeRows> compared = new ConcurrentLinkedQueue<>();

  Comparison(Path folder) {
    this.folder = folder;
  }

  /** The first of each callee. It also prints what was compared, and what was left out. */
  List<String> mismatches(List<? extends Callee> callees) throws InterruptedException {
    assumeTrue(
        Device.getDefault().isGpu()
            || System.getProperty("differential.require") != null
            || HostBuild.hasCompiler(),
        "skipped: there is neither a GPU nor g++");
    // On a GPU one method may take half a minute to build, and processes share whole batches.
    int size = Device.getDefault().isGpu() ? BATCH_ON_GPU : BATCH;
    List<String> mismatches =
        Shards.compare(
                "callees", Shards.batches(callees, size), List::size, this::mismatchesInBatch)
            .mismatches();
    System.out.printf(
        "%d callees ran on %d rows, with %d mismatches. %d reach a transcendental function, %d rows"
            + " took the JVM too long, %d recursed past the kernel's depth, and %d differ by the"
            + " bits of a NaN%n",
        compared.size(),
        compared.stream().mapToInt(call -> call.rows.size()).sum(),
        mismatches.size(),
        compared.stream().filter(call -> call.isApproximate).count(),
        compared.stream().mapToInt(call -> Callee.ROWS - call.rows.size()).sum(),
        compared.stream().mapToInt(CalleeRows::tooDeep).sum(),
        compared.stream().mapToInt(CalleeRows::differingByNaN).sum());
    return mismatches;
  }

  private List<String> mismatchesInBatch(List<? extends Callee> callees) {
    boolean onGpu = Device.getDefault().isGpu();
    List<Program> programs = callees.stream().map(Callee::program).toList();
    String[] options = onGpu ? Road.buildOptions() : new String[] {"-Acudakernel.nvrtc=off"};
    try (Batch batch = new Batch(programs, folder.resolve(programs.get(0).name()), options);
        StepLimit jvm = new StepLimit(batch.folder)) {
      List<CalleeRows> calls = new ArrayList<>();
      for (Callee callee : callees) {
        calls.add(new CalleeRows(callee, batch, jvm, SEED));
      }
      compared.addAll(calls);
      return onGpu ? mismatchesOnGpu(batch, calls) : mismatchesOnHost(batch, calls);
    } catch (IOException | InterruptedException | ReflectiveOperationException e) {
      throw new AssertionError(e);
    } catch (AssertionError refusedByACompiler) {
      return List.of(refusedByACompiler.getMessage());
    }
  }

  private static List<String> mismatchesOnGpu(Batch batch, List<CalleeRows> calls)
      throws IOException {
    List<String> mismatches = new ArrayList<>();
    for (Batch road : batch.onEachRoad()) {
      for (CalleeRows call : calls) {
        call.mismatch(call.onDevice(road)).ifPresent(text -> mismatches.add(road + ": " + text));
      }
    }
    return mismatches;
  }

  private static List<String> mismatchesOnHost(Batch batch, List<CalleeRows> calls)
      throws IOException, InterruptedException {
    HostBuild build = new HostBuild(batch);
    StringBuilder kernels = new StringBuilder();
    // The alarm ends a kernel that loops where the JVM does not.
    StringBuilder main = new StringBuilder("#include <unistd.h>\nint main() {\nalarm(120);\n");
    for (CalleeRows call : calls) {
      kernels.append(HostBuild.inNamespace(call.program, build.cuda(call.program)));
      main.append(
          call.rows.stream()
              .flatMapToLong(Arrays::stream)
              .mapToObj(bits -> Long.toUnsignedString(bits) + "ull,")
              .collect(
                  joining(
                      "",
                      "{ static unsigned long long given[] = {",
                      "0}; memcpy(inputs, given, sizeof given); }\n")));
      main.append(build.launch(call.program, call.rows.size(), call.callee.width()));
    }
    HostBuild.Output output =
        build.buildAndRun(kernels + main.toString() + "}\n", "undefined,float-cast-overflow");
    List<String> mismatches = new ArrayList<>(output.errors());
    Iterator<String> lines = output.lines().iterator();
    for (CalleeRows call : calls) {
      KernelDescriptor kernel = build.descriptor(call.program);
      call.mismatch(
              call.rows.stream()
                  .map(
                      row ->
                          lines.hasNext()
                              ? CalleeRows.outcome(kernel, lines.next())
                              : "a crash at line 0")
                  .toList())
          .ifPresent(mismatches::add);
    }
    return mismatches;
  }
}
