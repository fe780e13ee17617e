package dev.cudakernel.processor.ir;

/** The type of a value. */
public sealed interface Type permits Scalar, ArrayType {}
