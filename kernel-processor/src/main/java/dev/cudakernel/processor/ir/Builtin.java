package dev.cudakernel.processor.ir;

import dev.cudakernel.Aligned;
import dev.cudakernel.AsyncCopy;
import dev.cudakernel.Atomic;
import dev.cudakernel.Cluster;
import dev.cudakernel.ClusterShared;
import dev.cudakernel.DependentLaunch;
import dev.cudakernel.Double2;
import dev.cudakernel.Float4;
import dev.cudakernel.Gpu;
import dev.cudakernel.Int4;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.Long2;
import dev.cudakernel.MBarrier;
import dev.cudakernel.Mma;
import dev.cudakernel.NamedBarrier;
import dev.cudakernel.Registers;
import dev.cudakernel.Shared;
import dev.cudakernel.TensorCopy;
import dev.cudakernel.Warp;
import dev.cudakernel.Wgmma;
import dev.cudakernel.internal.DoubleMma;
import dev.cudakernel.internal.TileCopies;
import dev.cudakernel.internal.TileMemory;
import dev.cudakernel.internal.TileProducts;
import dev.cudakernel.internal.TileTarget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The identity of the native operations that a pass knows something about. This is the one place
 * that tells them by their names, which also serves the functions that an earlier release stored.
 */
public enum Builtin {
  THREAD_INDEX,
  BLOCK_INDEX,
  BLOCK_SIZE,
  GRID_SIZE,
  LANE,
  DYNAMIC_SHARED_SIZE,

  MIN,
  MAX,
  ABS,
  FLOOR_DIV,
  FLOOR_MOD,
  /** Counts some bits of its operand. */
  BIT_COUNT,
  /** Reads a narrower integer as unsigned. */
  TO_UNSIGNED,

  /** A shuffle in which a whole warp reads the lane that its second operand names. */
  WARP_BROADCAST,
  /** A vote of a whole warp. */
  WARP_VOTE,
  /** A warp call whose first operand says which lanes take part. */
  WARP_WITH_MASK,
  /** Any other call of {@code Warp}. */
  WARP_CALL,
  /** {@code syncThreads}. */
  BARRIER,
  /** A wait at a named barrier. */
  NAMED_SYNC,
  NAMED_ARRIVAL,
  FEWER_REGISTERS,
  MORE_REGISTERS,
  ATOMIC,
  AWAIT_PREREQUISITES,

  /** A load or store of 16 bytes that tests its address, as {@code Float4.load} does. */
  VECTOR_ACCESS,
  /** A load or store that requires its address to be a multiple of its size. */
  ALIGNED_ACCESS,
  REQUIRE_SHARED,
  ASYNC_COPY,
  MATRIX_LOAD,
  /** A warp's matrix instruction that requires nothing but the whole warp. */
  MATRIX_PRODUCT,
  /** The start or the commit of a warp group's products. */
  GROUP_STEP,
  GROUP_PRODUCT,
  BARRIER_INIT,
  /** An arrival at a block's own mbarrier, or a test of it. */
  BARRIER_USE,
  BOX_LOAD,
  BOX_STORE,
  /** Any other operation that reaches into another block, or orders bulk copies. */
  CLUSTER_ACCESS,
  CLUSTER_SYNC,

  /** A question of the library of tiles, which the linker answers. */
  TILE_QUESTION,
  /** Where tiles start in their shared array. Each kernel with tiles asks for it. */
  TILE_PADDING,
  /** An operation on the mbarriers and counters of tiles. */
  TILE_BARRIER,
  /** A bulk copy from an argument's matrix. */
  TILE_BOX,
  /** Any other operation that needs the address and the stride of such a matrix. */
  TILE_COPY,
  /** A warp group's product of tiles, some of whose operands must be literals. */
  TILE_PRODUCT,

  /** Whether an array's element lies at a multiple of so many bytes. */
  IS_ALIGNED("java::is_aligned($0 + $1, $2)", Scalar.BOOLEAN),
  /** The same for the address of an element within shared memory. */
  IS_ALIGNED_IN_SHARED("java::is_shared($0 + $1, $2)", Scalar.BOOLEAN),
  IS_SAME_ELEMENT("$0 + $1 == $2 + $3", Scalar.BOOLEAN),
  IS_SHARED("__isShared($0)", Scalar.BOOLEAN),
  IS_GLOBAL("__isGlobal($0)", Scalar.BOOLEAN),
  /** Unlike other pure operations, these two must stay where they are: threads meet in them. */
  IS_WHOLE_WARP("java::is_whole_warp()", Scalar.BOOLEAN),
  IS_WHOLE_GROUP("java::is_whole_group(fault)", Scalar.BOOLEAN),
  /** An array's address modulo 16. */
  MISALIGNMENT("java::misalignment($0)", Scalar.INT),
  /** Whether an index is negative, or at least a length that is not. */
  IS_OUTSIDE("java::is_outside($0, $1)", Scalar.BOOLEAN),
  IS_SPOILED_AFTER_WAIT("java::is_spoiled_after_wait(fault)", Scalar.BOOLEAN),
  /** The same int or long, of which the C compiler then knows nothing. */
  OPAQUE("java::opaque($0)", Scalar.VOID),
  STOP_IF_FAULTED("java::stop_if_faulted(fault)", Scalar.VOID),
  /** A named barrier in a kernel that has faults. The last operand says whether the warp waits. */
  MEET_WATCHED("java::meet_watched(fault, $0, $1, $2)", Scalar.VOID),
  /** Ends all threads of a block, if a fault has ended any. */
  STOP_UNLESS_WHOLE("java::stop_unless_whole(fault)", Scalar.VOID),

  /**
   * An element of an inner array, from the struct that has the array, its offset there, the index
   * and the length. The result is wrapped in a struct like the last operand.
   */
  INNER_ELEMENT("java::inner_element($0, $1, $2, $3, $4)", Scalar.VOID),
  /** Sets such an element within an argument's element. */
  SET_INNER_ELEMENT("java::set_inner_element($0 + $1, $2, $3, $4);", Scalar.VOID),
  /** An ordinary array's elements as an inner array. */
  TO_INNER_ARRAY("return java::copied($0);", Scalar.VOID),
  /** An inner array of zeros. */
  EMPTY_INNER_ARRAY("return {};", Scalar.VOID),

  /** Any other operation of ours or of the JDK. */
  OTHER,
  /** A user's intrinsic, of which nothing is known. */
  FOREIGN;

  /** The owner of the operations that only passes make. No stored function holds one. */
  private static final String COMPILER = Builtin.class.getName();

  private static final Map<String, Builtin> BY_NAME = new HashMap<>();

  static {
    THREAD_INDEX.is(Gpu.ThreadIdx.class);
    BLOCK_INDEX.is(Gpu.BlockIdx.class);
    BLOCK_SIZE.is(Gpu.BlockDim.class);
    GRID_SIZE.is(Gpu.GridDim.class);
    LANE.is(Warp.class, "laneId");
    DYNAMIC_SHARED_SIZE.is(Shared.class, "dynamicSize");
    for (Class<?> owner : List.of(Math.class, StrictMath.class, Integer.class, Long.class)) {
      MIN.is(owner, "min");
      MAX.is(owner, "max");
      ABS.is(owner, "abs");
      FLOOR_DIV.is(owner, "floorDiv");
      FLOOR_MOD.is(owner, "floorMod");
      BIT_COUNT.is(owner, "bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros");
    }
    Stream.of(Byte.class, Short.class, Integer.class)
        .forEach(owner -> TO_UNSIGNED.is(owner, "toUnsignedInt", "toUnsignedLong"));
    WARP_BROADCAST.is(Warp.class, "shuffle/2");
    WARP_VOTE.is(Warp.class, "ballot/1", "any/1", "all/1");
    WARP_WITH_MASK.is(Warp.class, "sync/1", "ballot/2", "any/2", "all/2");
    WARP_WITH_MASK.is(Warp.class, "shuffle/4", "shuffleUp/4", "shuffleDown/4", "shuffleXor/4");
    WARP_CALL.is(Warp.class);
    BARRIER.is(Gpu.class, "syncThreads");
    NAMED_SYNC.is(NamedBarrier.class, "sync");
    NAMED_ARRIVAL.is(NamedBarrier.class, "arrive");
    FEWER_REGISTERS.is(Registers.class, "decreaseTo");
    MORE_REGISTERS.is(Registers.class, "increaseTo");
    ATOMIC.is(Atomic.class);
    AWAIT_PREREQUISITES.is(DependentLaunch.class, "await");
    Stream.of(Float4.class, Int4.class, Double2.class, Long2.class)
        .forEach(owner -> VECTOR_ACCESS.is(owner, "load", "store"));
    ALIGNED_ACCESS.is(Aligned.class, "load", "loadInto", "store");
    REQUIRE_SHARED.is(Shared.class, "require");
    ASYNC_COPY.is(AsyncCopy.class, "start");
    MATRIX_LOAD.is(Mma.class, "load", "loadTransposed");
    MATRIX_PRODUCT.is(Mma.class, "multiplyAdd");
    MATRIX_PRODUCT.is(DoubleMma.class, "multiplyAdd");
    GROUP_STEP.is(Wgmma.class, "begin", "commit");
    GROUP_PRODUCT.is(Wgmma.class, "multiplyHalves", "multiplyBFloats", "multiplyHeld");
    GROUP_PRODUCT.is(Wgmma.class, "multiplyHalvesTransposed", "multiplyBFloatsTransposed");
    BARRIER_INIT.is(MBarrier.class, "init");
    BARRIER_USE.is(MBarrier.class, "arrive", "arriveExpecting", "hasEnded");
    CLUSTER_SYNC.is(Cluster.class, "sync");
    BOX_LOAD.is(TensorCopy.class, "load");
    BOX_STORE.is(TensorCopy.class, "store");
    Stream.of(MBarrier.class, TensorCopy.class, ClusterShared.class).forEach(CLUSTER_ACCESS::is);
  }

  static {
    Stream.of(TileMemory.class, TileCopies.class, TileProducts.class).forEach(OTHER::is);
    TILE_QUESTION.is(TileTarget.class);
    TILE_PADDING.is(TileMemory.class, "padding");
    TILE_BARRIER.is(TileMemory.class, "initBarrier", "expect", "hasEnded", "arrivesLast");
    MATRIX_PRODUCT.is(TileMemory.class, "loadMatrices");
    TILE_BOX.is(TileCopies.class, "loadBox");
    TILE_COPY.is(TileCopies.class, "hasAlignedRows", "copy", "copyPart");
    TILE_PRODUCT.is(TileProducts.class, "multiply", "multiplyHeld");
  }

  private final String template;
  private final Scalar result;

  Builtin() {
    this("", Scalar.VOID);
  }

  Builtin(String template, Scalar result) {
    this.template = template;
    this.result = result;
  }

  /** A name may end with a slash and a number of parameters. With no name, it is all methods. */
  private void is(Class<?> owner, String... names) {
    if (names.length == 0) {
      BY_NAME.put(owner.getName(), this);
    }
    Stream.of(names).forEach(name -> BY_NAME.put(owner.getName() + "." + name, this));
  }

  /** An intrinsic's test of its arguments has the same identity as the intrinsic. */
  public static Builtin of(NativeCode code) {
    MethodId id = code.id();
    if (id.owner().equals(COMPILER)) {
      return valueOf(id.name());
    }
    String method = id.owner() + "." + id.name();
    for (String name : List.of(method + "/" + code.parameters().size(), method, id.owner())) {
      Builtin known = BY_NAME.get(name);
      if (known != null) {
        return known;
      }
    }
    return id.isInJdk() || id.isIn(Gpu.class.getPackageName()) ? OTHER : FOREIGN;
  }

  /** What a statement invokes, or null. */
  public static @Nullable Builtin invokedBy(Stmt statement) {
    return statement instanceof Stmt.Invoke invoke ? of(invoke.code()) : null;
  }

  public boolean isInvokedIn(Program program) {
    return program.functions().stream()
        .flatMap(function -> function.statements().stream())
        .anyMatch(statement -> invokedBy(statement) == this);
  }

  /** What a check requires to be true, if that is one native test, or else null. */
  public static Expr.@Nullable Apply requiredBy(Stmt statement) {
    return statement instanceof Stmt.Fault fault
            && fault.implicit()
            && fault.condition() instanceof Expr.Unary not
            && not.operand() instanceof Expr.Apply test
        ? test
        : null;
  }

  /** From 0 for x to 2 for z, for one of the four positions and sizes. */
  public static int axisOf(NativeCode position) {
    return position.id().name().charAt(0) - 'x';
  }

  /** Whether the operation uses state that other threads set up and keep alive, or may do so. */
  public boolean usesStateOfOtherThreads() {
    return switch (this) {
      case BARRIER_INIT, BARRIER_USE, BOX_LOAD, BOX_STORE, CLUSTER_ACCESS, FOREIGN -> true;
      case TILE_BARRIER, TILE_BOX -> true;
      default -> false;
    };
  }

  /** Whether only passes make it, and no method of the source. */
  public boolean isMadeByPasses() {
    return !template.isEmpty();
  }

  /** A use of one of the pure operations that only passes make. */
  public Expr.Apply apply(Location at, Expr... arguments) {
    return new Expr.Apply(at, code(Intrinsic.Effect.NONE, arguments), List.of(arguments));
  }

  /** A use of such an operation whose type varies. */
  public Expr.Apply apply(Location at, Type type, List<Expr> arguments) {
    return new Expr.Apply(at, code(type, Intrinsic.Effect.NONE, List.of(), arguments), arguments);
  }

  /** The code of an operation that only passes make, and that uses one array. */
  public NativeCode onArray(NativeCode.ArrayUse use, Type type, List<Expr> arguments) {
    return code(type, Intrinsic.Effect.MEMORY, List.of(use), arguments);
  }

  /** A use of an operation that only passes make, and that has an effect. */
  public Stmt invoke(Location at) {
    return new Stmt.Invoke(at, null, code(Intrinsic.Effect.MEMORY), List.of());
  }

  /** A use of an operation that only passes make, and in which threads wait for each other. */
  public Stmt invokeTogether(Location at, Expr... arguments) {
    return new Stmt.Invoke(
        at, null, code(Intrinsic.Effect.COLLECTIVE, arguments), List.of(arguments));
  }

  /** Whether a statement changes the number of its warp group's registers. */
  public static boolean movesRegisters(Stmt statement) {
    Builtin invoked = invokedBy(statement);
    return invoked == FEWER_REGISTERS || invoked == MORE_REGISTERS;
  }

  /** Whether it is a use of a named barrier, in either form. */
  public boolean isNamedBarrier() {
    return this == NAMED_SYNC || this == NAMED_ARRIVAL || this == MEET_WATCHED;
  }

  private NativeCode code(Intrinsic.Effect effect, Expr... arguments) {
    return code(
        this == OPAQUE ? arguments[0].type() : result, effect, List.of(), List.of(arguments));
  }

  private NativeCode code(
      Type type, Intrinsic.Effect effect, List<NativeCode.ArrayUse> uses, List<Expr> arguments) {
    if (!isMadeByPasses()) {
      throw new IllegalStateException(this + " comes only from a method of the source.");
    }
    List<Type> types = arguments.stream().map(Expr::type).toList();
    return new NativeCode(new MethodId(COMPILER, name(), ""), template, types, type, effect, uses);
  }
}
