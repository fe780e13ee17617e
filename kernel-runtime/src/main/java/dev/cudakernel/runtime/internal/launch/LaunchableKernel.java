package dev.cudakernel.runtime.internal.launch;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.internal.TileTarget;
import dev.cudakernel.internal.Variants;
import dev.cudakernel.runtime.internal.Lazy;
import dev.cudakernel.runtime.internal.backend.KernelCode;
import dev.cudakernel.runtime.internal.backend.LoadedKernel;
import dev.cudakernel.runtime.internal.order.DeviceContext;
import dev.cudakernel.runtime.internal.order.View;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A kernel's code and its loaded forms, each fetched at its first use. */
public final class LaunchableKernel {
  private final Lazy<KernelCode> code;
  private final Map<DeviceContext, LoadedKernel> loaded = new ConcurrentHashMap<>();
  private final Map<DeviceContext, StaticArguments> statics = new ConcurrentHashMap<>();
  private final @Nullable View<?> module;
  private volatile @Nullable LaunchableKernel hopperForm;

  /** Those of a kernel with constant parameters. It has the first one's code. */
  private final List<LaunchableKernel> variants;

  private final List<Variants.Choice> choices;

  public LaunchableKernel(Variants constants, List<LaunchableKernel> variants) {
    this.code = variants.get(0).code;
    this.module = null;
    this.variants = variants;
    this.choices = constants.choices();
  }

  public LaunchableKernel(Supplier<KernelCode> reader) {
    this.variants = List.of(this);
    this.choices = List.of();
    this.code = new Lazy<>(reader);
    this.module = null;
  }

  /** A kernel that exists only in one module, on that module's device. */
  public LaunchableKernel(KernelCode code, LoadedKernel function, View<?> module) {
    this.code = new Lazy<>(() -> code);
    this.module = module;
    this.variants = List.of(this);
    this.choices = List.of();
    loaded.put(requireNonNull(module.device()), function);
  }

  public KernelCode code() {
    return code.get();
  }

  /** The kernels that launches run, which is this one alone unless it has constant parameters. */
  public List<LaunchableKernel> variants() {
    return variants;
  }

  /** Its name, without the values of any variant. */
  public String name() {
    return code().descriptor().name().replaceFirst("\\(.*", "");
  }

  /** The variant that was compiled for some arguments. */
  LaunchableKernel variantFor(Arguments arguments) {

    int number = 0;
    for (int i = 0; i < choices.size(); i++) {
      List<Integer> values = choices.get(i).values();
      int position = choices.get(i).position();
      if (!arguments.isInt(position)) {
        // Any variant will say what is wrong with these arguments.
        return variants.get(0);
      }
      int index = 0;
      while (index < values.size() && values.get(index) != arguments.bits(position)) {
        index++;
      }
      if (index == values.size()) {
        throw new IllegalArgumentException(
            "Argument '"
                + code().descriptor().parameters().get(position).name()
                + "' of kernel "
                + name()
                + " is "
                + arguments.bits(position)
                + ", but the kernel is compiled for "
                + values
                + ". Pass one of those, or add it to the @Constant.");
      }
      number = number * values.size() + index;
    }
    return variants.get(number);
  }

  /** The form that a device runs if the arguments allow, which is mostly this one. */
  public LaunchableKernel bestFormOn(DeviceContext device) {
    if (!code().descriptor().hasHopperForm()) {
      return this;
    }
    if (!TileTarget.runsHopperCode(device.backend().properties().architecture())) {
      return this;
    }
    LaunchableKernel known = hopperForm;
    return known == null ? readHopperForm() : known;
  }

  private synchronized LaunchableKernel readHopperForm() {
    if (hopperForm == null) {
      hopperForm = new LaunchableKernel(() -> code().readHopperForm());
    }
    return hopperForm;
  }

  /** Whether its code is at hand, or it is still to be read from its resources. */
  boolean isRead() {
    return module != null || code.isMade();
  }

  /** What a launch must keep loaded, if anything. */
  @Nullable View<?> module() {
    return module;
  }

  StaticArguments staticsOn(DeviceContext device) {
    StaticArguments known = statics.get(device);
    if (known != null) {
      return known;
    }
    // Made outside the map's lock, since it runs classes' initialisers, which may launch kernels.
    StaticArguments made = new StaticArguments(code(), device);
    known = statics.putIfAbsent(device, made);
    return known == null ? made : known;
  }

  public LoadedKernel on(DeviceContext device) {
    LoadedKernel known = loaded.get(device);
    if (known != null) {
      return known;
    }
    if (module != null) {
      throw new IllegalArgumentException(
          "Kernel "
              + code().descriptor().name()
              + " is loaded on "
              + module.device()
              + ", but the launch is on "
              + device
              + ". Load its module there too.");
    }
    return loaded.computeIfAbsent(device, d -> d.load(code()));
  }
}
