package dev.cudakernel.processor.launcher;

import com.palantir.javapoet.ClassName;

/** The runtime's types, by name: the processor does not depend on the runtime. */
final class RuntimeTypes {
  private static final String API = "dev.cudakernel.runtime";
  private static final String SPI = API + ".spi";

  static final ClassName SLICE = ClassName.get(API, "Slice");
  static final ClassName RANGE = ClassName.get(API, "Range");
  static final ClassName LAUNCH_CONFIG = ClassName.get(API, "LaunchConfig");
  static final ClassName SIGNATURE = ClassName.get(API, "KernelSignature");
  static final ClassName ARGUMENTS = ClassName.get(API, "KernelArguments");
  static final ClassName GRID_FUNCTION = ClassName.get(SPI, "GridFunction");
  static final ClassName INDEX_FUNCTION = ClassName.get(SPI, "IndexFunction");
  static final ClassName GENERATED_KERNEL = ClassName.get(SPI, "GeneratedKernel");
  static final ClassName KERNEL_CALL = ClassName.get(SPI, "KernelCall");
  static final ClassName CPU_CALL = ClassName.get(SPI, "CpuCall");

  private RuntimeTypes() {}
}
