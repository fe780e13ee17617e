package dev.cudakernel.internal;

import dev.cudakernel.Reduce;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the processor learned from a kernel's body and the runtime needs at a launch.
 *
 * @param name the kernel as users know it, such as {@code Blas.sum}
 * @param indices how many index parameters it has; none for a grid kernel
 * @param blockDim the three declared block sizes, or none
 * @param sharedBytes the size of its static shared arrays
 * @param statics the fields whose values a launch on a GPU passes after its arguments
 * @param entries the entry variants, from the most demanding to the most general
 * @param faults where it can fault
 * @param assertions the top-level classes whose assert statements it holds
 * @param build how it was compiled, and to what
 * @param reduction null unless it returns a value, for which its last parameter is then an array
 */
public record KernelDescriptor(
    String name,
    int indices,
    List<Integer> blockDim,
    int sharedBytes,
    Set<Trait> traits,
    List<Parameter> parameters,
    List<Static> statics,
    List<Entry> entries,
    FaultTable faults,
    List<String> assertions,
    List<Input> inputs,
    Build build,
    @Nullable Reduction reduction) {

  /** The format of launchers, descriptors and the kernel ABI that this release writes. */
  public static final int FORMAT = 3;

  /** The most dimensions that an array parameter may have. */
  public static final int MAX_AXES = 4;

  /** The most elements of an array that lies within a record. */
  public static final int MAX_INNER_LENGTH = 1 << 16;

  /** The most threads in a block of an index kernel, which is compiled for that many. */
  public static final int INDEX_BLOCK_THREADS = 256;

  /** Every shared array starts where a 16-byte access may. */
  public static final int SHARED_ALIGNMENT = 16;

  /** The message, on both devices, of the fault for a dynamic shared array that does not fit. */
  public static final String NO_DYNAMIC_ROOM =
      "A dynamic shared array of length {0} does not fit: dynamicSharedBytes leaves room for {1}";

  /** The message of a launch that has stopped, for which the earlier fault is thrown instead. */
  public static final String SPOILED_INPUT = "An earlier launch has faulted, and spoiled the input";

  /** What sets a kernel apart at a launch. */
  public enum Trait {
    /** Its threads may wait for each other. */
    WAITS,
    /** Its blocks wait for each other, so all must run at once. */
    SYNCS_GRID,
    /** Spoiled input could keep it from ending, so it takes a parameter that tells it of that. */
    NEEDS_SOUND_INPUT,
    /** It was written in CUDA C: arrays are bare pointers, and it has no Java body. */
    FOREIGN,
    /**
     * It writes into the arrays that lie within its arguments' elements, and stores no such
     * element.
     */
    WRITES_INNER_ARRAYS,
    /** Its tiles have another form for sm_90, with resources of its own. */
    HAS_HOPPER_FORM,
    /** It is that form of another. */
    IS_HOPPER_FORM
  }

  public boolean hasHopperForm() {
    return traits.contains(Trait.HAS_HOPPER_FORM);
  }

  public boolean writesInnerArrays() {
    return traits.contains(Trait.WRITES_INNER_ARRAYS);
  }

  /** Whether its first parameter is the launch's slot, for a fault or for the grid's barrier. */
  public boolean takesSlot() {
    return !faults.isEmpty() || traits.contains(Trait.SYNCS_GRID);
  }

  public boolean needsSoundInput() {
    return traits.contains(Trait.NEEDS_SOUND_INPUT);
  }

  /**
   * One argument of a launch.
   *
   * @param type its layout, such as {@code float}, {@code float[]} or <code>{x:int,y:int}[]</code>
   * @param covered whether every call writes the element at its own index, and none reads any
   * @param mapped whether it is an array of arrays that bulk copies read, through a tensor map
   */
  public record Parameter(
      String name, String type, boolean read, boolean written, boolean covered, boolean mapped) {
    public Parameter(String name, String type, boolean read, boolean written, boolean covered) {
      this(name, type, read, written, covered, false);
    }

    /** Each launch compares the type's name, which is quickest if it is the same object. */
    public Parameter {
      type = type.intern();
    }

    public boolean isTensorMap() {
      // Each launch asks, and the first letter nearly always settles it.
      return type.charAt(0) == TensorShape.PREFIX.charAt(0) && type.startsWith(TensorShape.PREFIX);
    }

    public boolean isArray() {
      return type.charAt(type.length() - 1) == ']';
    }
  }

  /**
   * A static field that is read from the running JVM.
   *
   * @param owner the binary name of the class that declares it
   * @param type a primitive type or an array of one; or {@link #NULL_TEST}, for a boolean that says
   *     whether the field is null
   */
  public record Static(String owner, String name, String type) {
    public static final String NULL_TEST = "null";

    public boolean testsNull() {
      return type.equals(NULL_TEST);
    }

    Parameter asParameter() {
      String field = owner.substring(owner.lastIndexOf('.') + 1).replace('$', '.') + "." + name;
      return testsNull()
          ? new Parameter("(" + field + " == null)", "boolean", false, false, false)
          : new Parameter(field, type, type.endsWith("]"), false, false);
    }
  }

  /** The declared parameters, and then one for each static field. */
  public List<Parameter> parametersOnGpu() {
    if (statics.isEmpty()) {
      return parameters;
    }
    return Stream.concat(parameters.stream(), statics.stream().map(Static::asParameter)).toList();
  }

  /**
   * A {@code __global__} function, and what a launch must guarantee and meet in order to use it.
   *
   * @param lanes how many first indices each of its threads takes, as the elements of a vector. The
   *     name is the stored format's, and does not mean a warp's lanes
   * @param coarse null unless it is launched with a smaller grid or range than the user gives
   * @param faultless whether it is known to have no check left, though other entries may have some
   */
  public record Entry(
      String symbol,
      Set<Guarantee> requires,
      Precondition precondition,
      int lanes,
      @Nullable Coarse coarse,
      boolean faultless) {
    public Entry(String symbol, Set<Guarantee> requires, Precondition precondition, int lanes) {
      this(symbol, requires, precondition, lanes, null, false);
    }

    public Entry(String symbol, Set<Guarantee> requires) {
      this(symbol, requires, Precondition.NONE, 1);
    }
  }

  /**
   * Each block or index stands for {@code factor} of them along an axis, from 0 for x to 2 for z.
   */
  public record Coarse(int axis, int factor) {
    /**
     * The largest block, unless the kernel declares its size. For a larger one, ptxas would save
     * registers by computing indices again.
     */
    public static final int MAX_BLOCK_THREADS = 512;

    /** The size to launch along some axis. Those that do not fill a group stay single. */
    public long launched(int along, long size) {
      return along == axis ? size / factor + size % factor : size;
    }
  }

  /**
   * How the values that a kernel returns become one.
   *
   * @param total the {@code __global__} function that joins the results of an entry's blocks
   */
  public record Reduction(Reduce operator, String total) {}

  /** A fact about a launch's arguments. */
  public enum Guarantee {
    /** No array that is written is also passed for another parameter. */
    UNALIASED
  }

  /**
   * The compiled forms that lie beside the descriptor. Architectures are numbers: 90 for sm_90.
   *
   * @param options what NVRTC must be told for the source to keep its meaning
   * @param ptx the architecture of the PTX, or 0 if there is none
   * @param newerPtx that of a second PTX, which has faster instructions of later GPUs, or 0
   */
  public record Build(
      List<String> options, int ptx, int newerPtx, List<Integer> cubins, Architecture needs) {
    public Build(List<String> options, int ptx, List<Integer> cubins, Architecture needs) {
      this(options, ptx, 0, cubins, needs);
    }

    public Build(List<String> options, int ptx, List<Integer> cubins) {
      this(options, ptx, cubins, Architecture.ANY);
    }
  }
}
