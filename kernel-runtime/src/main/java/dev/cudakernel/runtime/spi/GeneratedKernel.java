package dev.cudakernel.runtime.spi;

import dev.cudakernel.internal.KernelFiles;
import dev.cudakernel.internal.Variants;
import dev.cudakernel.runtime.internal.api.Call;
import dev.cudakernel.runtime.internal.api.Devices;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.launch.LaunchableKernel;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One kernel's link to the runtime. A launcher holds one for each of its kernels. */
public abstract class GeneratedKernel {
  final LaunchableKernel kernel;

  /**
   * Describes a kernel without reading anything yet.
   *
   * @param format the format of the launcher
   * @param stem the name of the kernel's resources, without their endings
   */
  @SuppressWarnings("this-escape") // The callbacks are not used before the first launch.
  protected GeneratedKernel(int format, String stem) {
    this.kernel = new LaunchableKernel(new Link(format, stem));
  }

  /**
   * Describes a kernel that has constant parameters.
   *
   * @param constants for each, its position among the arguments and then its values
   */
  @SuppressWarnings("this-escape")
  protected GeneratedKernel(int format, String stem, int[][] constants) {
    Variants variants =
        new Variants(
            Arrays.stream(constants)
                .map(
                    each ->
                        new Variants.Choice(each[0], Arrays.stream(each).skip(1).boxed().toList()))
                .toList());
    List<LaunchableKernel> all = new ArrayList<>();
    for (int i = 0; i < variants.count(); i++) {
      all.add(
          new LaunchableKernel(
              new Link(format, variants.filesOf(i, new KernelFiles(stem)).stem())));
    }
    this.kernel = new LaunchableKernel(variants, List.copyOf(all));
  }

  /** No lambda, because a JVM's first one is slow, and the GPU is not starting yet. */
  private final class Link implements KernelCode.Launcher, Supplier<KernelCode> {
    private final int format;
    private final String stem;

    Link(int format, String stem) {
      this.format = format;
      this.stem = stem;
    }

    @Override
    public KernelCode get() {
      return KernelCode.read(this, format, stem);
    }

    @Override
    public @Nullable InputStream open(String name) {
      return GeneratedKernel.this.open(name);
    }

    @Override
    public void run(CpuCall call) throws Throwable {
      GeneratedKernel.this.run(call);
    }

    @Override
    public Object link() {
      return GeneratedKernel.this;
    }

    @Override
    public MethodHandles.Lookup lookup() {
      return GeneratedKernel.this.lookup();
    }
  }

  /** Opens a resource beside the launcher, which in a named module only the launcher can do. */
  protected abstract @Nullable InputStream open(String name);

  /** Calls the kernel's own method. */
  protected abstract void run(CpuCall call) throws Throwable;

  /**
   * Lets the CPU device define classes beside the kernel's. In a named module that does not open
   * the package, only the launcher's own lookup can.
   */
  protected MethodHandles.Lookup lookup() {
    return MethodHandles.publicLookup();
  }

  /** Starts a launch. */
  public final KernelCall call() {
    Devices.startDefaultIfFirst();
    return Call.begin(kernel);
  }
}
