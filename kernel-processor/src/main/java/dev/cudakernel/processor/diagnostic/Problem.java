package dev.cudakernel.processor.diagnostic;

import java.util.Locale;

/** Every reason for which the processor refuses code. docs/errors.md has a section for each. */
public enum Problem {
  INSTANCE_KERNEL(
      "kernel '%s' is an instance method, but a GPU has no object to call it on",
      "make it static, and pass the fields that it uses as parameters"),
  PRIVATE_KERNEL(
      "%s is private, so the launcher cannot call the kernel", "make it package-private or public"),
  UNNAMED_CLASS(
      "@%s has no effect in %s, since no other source file can name that class",
      "move the declaration to a top-level class that you declare, or to a member class of one"),
  NON_VOID_KERNEL(
      "kernel '%s' returns %s, but many threads cannot return one value",
      "say in @CudaKernel(reduce = ...) how an index kernel's values become one, or make it void"
          + " and write the result to an array parameter"),
  REDUCE_KERNEL(
      "kernel '%s' has reduce = %s, but %s",
      "leave reduce out, or make it an index kernel in Java that returns a value and names no"
          + " signature"),
  REDUCE_TYPE(
      "kernel '%s' has reduce = %s, but returns %s",
      "return an int, long, float or double for SUM, MIN and MAX; a boolean, int or long for AND,"
          + " OR and XOR; or for COMBINE a small record R that implements Combinable<R>"),
  REDUCE_NAME(
      "kernel '%s' returns a value, so its launcher needs the name '%s', which another kernel has",
      "rename one of the two"),
  BODILESS_KERNEL(
      "kernel '%s' has no body to translate",
      "give it a Java body, or name a CUDA C file in @CudaKernel(source = ...)"),
  GENERIC_KERNEL(
      "kernel '%s' %s",
      "give it one type parameter, and list the records for it in @CudaKernel(specialize = ...)"),
  SIGNATURE(
      "%s",
      "give a @CudaSignature interface one void method, and each of its kernels the same"
          + " parameters"),
  CUDA_SOURCE(
      "%s",
      "put the file beside the class's source or in its resource folder, and name it on a static"
          + " native method"),
  PROTOTYPE(
      "kernel '%s' does not match its CUDA C: %s",
      "give both the same parameters: a pointer for each array, and types of the same size and"
          + " kind"),
  STORED_FORMAT(
      "the device functions of %s cannot be used: %s",
      "upgrade kernel-processor, or rebuild that library"),
  CLASS_FILE(
      "the class file of %s cannot be used: %s",
      "rebuild that library, or upgrade kernel-processor if a newer compiler wrote it"),
  OVERLOADED_KERNEL(
      "kernel '%s' would get the same generated types as another kernel of this class",
      "give each kernel a name of its own"),

  PARAMETER_TYPE(
      "%s has type %s, which cannot be passed to a GPU",
      "pass a primitive, an enum, a record of those, an array of any of them with up to four"
          + " dimensions, or a @CudaRecord that holds arrays; give an array within an element a"
          + " @Length"),
  OBJECT_ARRAY(
      "the objects of an argument stay where they are, but this %s",
      "set the fields of the object that is there, or use an array of records"),
  INNER_ARRAY(
      "an array with @Length %s",
      "either change such arrays in place, or store new records whose arrays are filled first"),
  LENGTH("@Length on '%s' %s", "put it on a record's array of primitives, enums or plain records"),
  CUDA_RECORD(
      "@CudaRecord '%s' %s",
      "mark a plain record, whose components are what a kernel's parameters may be, and do any"
          + " other work in a static factory"),
  CONSTANT("%s", "list a few different values for an int, and pass all else as ordinary arguments"),
  INDEX_PARAMETER(
      "@Index parameter '%s' %s", "put @Index on the first one to three parameters, of type int"),
  BLOCK_DIM(
      "blockDim %s",
      "give a grid kernel one to three sizes, with at most 1024 threads in all and 64 along z"),
  TUNING("%s", "correct it, or leave the choice to the compiler"),
  REGISTERS(
      "%s",
      "declare blockDim and minBlocks, and start each branch of one if on threadIdx with one call"
          + " of Registers"),
  ARCHITECTURE(
      "%s", "state the GPU that the kernel needs, as in @CudaKernel(architecture = \"sm_80\")"),
  OBJECT("%s needs a heap, and a kernel has none", "keep the data in an array of constant length"),
  OBJECT_ESCAPE(
      "%s keeps this %s (%s) past the loop's pass that made it, which takes a copy, but the kernel"
          + " %s",
      "make one before the loop and change that, or leave those that are kept unchanged"),
  DYNAMIC_TYPE(
      "%s is of type %s in one place and %s in another, but a GPU needs to know the one type at"
          + " compile time",
      "use each in a branch of its own; if release 0.1.0 stored this code, rebuild its library"),
  JAGGED_ARRAY(
      "an array of arrays in a kernel is one rectangular block, but %s",
      "give every dimension a length, and copy elements instead of rows"),
  ARRAY_ESCAPE(
      "each pass of the loop makes this array in the same place, but '%s' keeps it for a later"
          + " pass",
      "declare that variable inside the loop, or copy the elements into an array made before it"),
  LOCAL_ATOMIC(
      "this array belongs to one thread, and a GPU has no atomic operations on such memory",
      "use plain assignments, or a shared array"),
  PRINTF(
      "this format %s",
      "use a constant format with %d %x %X %o %c %b %s %f %e %E %n, and one primitive for each"),
  STRING(
      "%s needs a string, which a kernel has only as a constant or as a message",
      "use numbers, or pass the text as a char[] or byte[]"),
  NULL(
      "an array that is passed or shared has no room for null, or for a record that holds it",
      "store a value that stands for none, or keep a flag beside it"),
  REFERENCE_COMPARISON(
      "%s compares references, which arrays, strings, records, boxes and lambdas do not have on a"
          + " GPU",
      "compare the contents, or pass a flag that tells the cases apart"),
  TRY(
      "a kernel cannot catch exceptions: one ends the launch",
      "test the condition first, or catch KernelFaultException around the launch"),
  SYNCHRONIZED("a GPU has no monitors", "use Atomic, or syncThreads() in a grid kernel"),
  MUTABLE_STATIC(
      "static field '%s' is written, and a kernel can only read the JVM's fields",
      "pass an array as a parameter, and write to that"),
  NON_CONSTANT_FIELD(
      "the value of field '%s' is not known at compile time: %s",
      "initialise it with code that a kernel could run, or pass it as a parameter"),
  NO_SOURCE(
      "%s has no body that can be translated",
      "put its class on the class path, or write a native method in Java"),
  UNCOMPILED_HELPER(
      "the device code of %s was translated from the source of %s, for which javac wrote no class"
          + " file, so a later change to it could not be noticed",
      "give javac that source file too, or drop -implicit:none"),
  JDK_METHOD(
      "%s has no translation for a GPU%s",
      "use a method that docs/language.md lists, or write it as a static helper"),
  ARRAY_SIZE(
      "an array made in a kernel needs a constant length, but %s",
      "use a static final length, or pass the array in as a parameter"),
  LOCAL_SIZE(
      "kernel '%s' needs %s bytes of local memory for each thread, but CUDA allows %s",
      "make its local arrays and those of its helpers smaller, or give each thread a part of an"
          + " array parameter"),
  SHARED_PLACEMENT(
      "a shared array is made once for each block, so %s cannot stand here",
      "declare it at the top level of the kernel, as in float[] tile = Shared.floats(256), and pass"
          + " it to helpers"),
  SHARED_SIZE(
      "the shared arrays take %s bytes, but a block's static arrays may take 49152",
      "make them smaller, or use Shared.dynamicFloats and its like"),
  TILE("%s", "change it to meet the rules in docs/tiles.md"),
  GRID_ONLY(
      "%s needs a grid, but the calls of an index kernel are independent",
      "drop @Index and compute the index from blockIdx and threadIdx, or do without it"),
  INTRINSIC("intrinsic %s %s", "see the Javadoc of @Intrinsic for its rules"),
  UNSUPPORTED("%s cannot be used in a kernel", "see docs/language.md for what can"),
  TOO_LARGE("%s", "split the kernel, or move part of the work into a loop"),
  VALUE_SIZE(
      "%s has more than %s fields, counting those of the values in it",
      "keep the data in an array, or compose fewer lambdas"),
  TABLE_SIZE(
      "with table '%s', the tables that are compiled together hold more than %s values",
      "pass the large tables to the kernel as parameters"),
  INCLUDE_SIZE(
      "'%s' grows past %s when its includes are joined",
      "include each header in fewer places, since it is copied for each, even if it has a guard"),
  OUTPUT(
      "%s cannot be written: %s",
      "check that the output folder is writable, and that nothing else has that name"),
  OPTION("%s", "see docs/building.md for the options"),
  NVRTC_MISSING(
      "NVRTC is needed, but %s",
      "add org.bytedeco:cuda-redist to the processor path, or name its folder in"
          + " -Acudakernel.nvrtc"),
  NVRTC_REJECTED(
      "NVRTC rejects the CUDA C of kernel '%s'\n%s",
      "correct the CUDA C that you supplied; if there is none, report this as a bug of CudaKernel"),
  NEEDS_JAVAC(
      "kernels are translated from javac's trees, which this compiler does not have",
      "build with javac before you run them"),
  INTERNAL(
      "'%s' could not be translated: %s",
      "fix any other errors first; if it remains, report this as a bug of CudaKernel");

  private final String template;
  private final String remedy;

  Problem(String template, String remedy) {
    this.template = template;
    this.remedy = remedy;
  }

  /** The name that users search for. It never changes. */
  public String tag() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String remedy() {
    return remedy;
  }

  @SuppressWarnings("AnnotateFormatMethod") // The format is the constant's own.
  String describe(Object... details) {
    return String.format(Locale.ROOT, template, details);
  }
}
