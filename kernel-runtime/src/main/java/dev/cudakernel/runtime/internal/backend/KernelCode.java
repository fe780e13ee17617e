package dev.cudakernel.runtime.internal.backend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.Architecture;
import dev.cudakernel.internal.DescriptorFormat;
import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.KernelFiles;
import dev.cudakernel.internal.Precondition.Step;
import dev.cudakernel.runtime.spi.CpuCall;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A kernel as it was built: its descriptor, its resources and its Java method. */
public final class KernelCode {
  /** The generated side. */
  public interface Launcher {
    @Nullable InputStream open(String name);

    void run(CpuCall call) throws Throwable;

    /** The object that was generated with the kernel, whose own {@code run} calls that. */
    Object link();

    /** The launcher's own, unless it is of format 2 or older. */
    MethodHandles.Lookup lookup();

    /** A class that was generated with the kernel, and so shares its loader. */
    default Class<?> type() {
      return link().getClass();
    }
  }

  private static final String REBUILD =
      " Rebuild its class with javac and kernel-processor, and package the resources that they"
          + " leave beside the classes.";

  private static final AtomicLong COUNT = new AtomicLong();

  private final long number = COUNT.getAndIncrement();
  private final @Nullable Launcher launcher;
  private final KernelFiles files;
  private final KernelDescriptor descriptor;
  private final List<KernelDescriptor.Parameter> parametersOnGpu;
  private final long assertions;
  private final List<Step> entryInputs;

  private KernelCode(Launcher launcher, int format, KernelFiles files) {
    this.launcher = launcher;
    this.files = files;
    try {
      DescriptorFormat.requireKnownFormat(format);
      this.descriptor = DescriptorFormat.read(new String(resource(files.descriptor()), UTF_8));
    } catch (IllegalArgumentException e) {
      throw new IllegalStateException(
          "Kernel " + files.stem() + " cannot be loaded: " + e.getMessage() + ".", e);
    }
    this.parametersOnGpu = descriptor.parametersOnGpu();
    this.assertions = enabledAssertions(descriptor.assertions(), launcher.type());
    this.entryInputs = inputsOfEntries(descriptor);
  }

  private KernelCode(KernelDescriptor descriptor) {
    this.launcher = null;
    this.files = new KernelFiles(descriptor.name());
    this.descriptor = descriptor;
    this.parametersOnGpu = descriptor.parametersOnGpu();
    this.assertions = 0;
    this.entryInputs = inputsOfEntries(descriptor);
  }

  private static List<Step> inputsOfEntries(KernelDescriptor descriptor) {
    // The keys are lists, because the first use of a record's own hashCode delays a JVM's start.
    Map<List<?>, Step> inputs = new LinkedHashMap<>();
    for (KernelDescriptor.Entry entry : descriptor.entries()) {
      for (Step step : entry.precondition().steps()) {
        if (step.op().readsLaunch()) {
          inputs.put(List.of(step.op(), step.first(), step.second()), step);
        }
      }
    }
    return new ArrayList<>(inputs.values());
  }

  /** No other kernel of this runtime has it. */
  long number() {
    return number;
  }

  /** The steps by which the entries' preconditions read a launch, each once. */
  List<Step> entryInputs() {
    return entryInputs;
  }

  /** A kernel that is loaded already, and has neither resources nor a Java method. */
  public static KernelCode withoutFiles(KernelDescriptor descriptor) {
    return new KernelCode(descriptor);
  }

  private static long enabledAssertions(List<String> classes, Class<?> launcher) {
    long mask = 0;
    for (int i = 0; i < classes.size(); i++) {
      Class<?> owner;
      try {
        owner = Class.forName(classes.get(i), false, launcher.getClassLoader());
      } catch (ClassNotFoundException e) {
        // A GPU needs no helper's class, so it may have been relocated or left out.
        owner = launcher;
      }
      mask |= owner.desiredAssertionStatus() ? 1L << i : 0;
    }
    return mask;
  }

  /** One bit for each of the descriptor's classes: whether it has assertions on. */
  public long assertions() {
    return assertions;
  }

  public static KernelCode read(Launcher launcher, int format, String stem) {
    KernelCode code = new KernelCode(launcher, format, new KernelFiles(stem));
    Staleness.check(code.descriptor, launcher.type().getClassLoader());
    return code;
  }

  /** The form for Hopper, of a kernel that has one. */
  public KernelCode readHopperForm() {
    return read(launcher(), KernelDescriptor.FORMAT, files.ofHopperForm().stem());
  }

  /** Refuses a GPU that lacks an instruction of the kernel. */
  public void requireRunnableOn(int architecture) {
    Architecture needs = descriptor.build().needs();
    if (!needs.includes(architecture)) {
      throw new UnsupportedOperationException(
          "Kernel "
              + descriptor.name()
              + " needs a GPU of "
              + needs
              + (needs.exact() ? "" : " or later")
              + ", but this one is sm_"
              + architecture
              + ". Choose the kernel by device.properties().architecture(), or use another GPU.");
    }
  }

  public KernelDescriptor descriptor() {
    return descriptor;
  }

  /** As the descriptor gives them, but made only once. */
  public List<KernelDescriptor.Parameter> parametersOnGpu() {
    return parametersOnGpu;
  }

  public Launcher launcher() {
    return requireNonNull(launcher);
  }

  public KernelFiles files() {
    return files;
  }

  public String source() {
    return new String(resource(files.source()), UTF_8);
  }

  public Optional<String> ptx() {
    return descriptor.build().ptx() == 0
        ? Optional.empty()
        : Optional.of(new String(resource(files.ptx()), UTF_8));
  }

  /** The second PTX, of a kernel whose descriptor names one. */
  public String newerPtx() {
    return new String(resource(files.newerPtx(descriptor.build().newerPtx())), UTF_8);
  }

  public byte[] cubin(int architecture) {
    return resource(files.cubin(architecture));
  }

  private byte[] resource(String name) {
    try (InputStream in = launcher().open(name)) {
      if (in == null) {
        throw new IllegalStateException(
            "The resource " + name + " of kernel " + files.stem() + " is missing." + REBUILD);
      }
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException("The resource " + name + " cannot be read.", e);
    }
  }
}
