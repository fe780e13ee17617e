package dev.cudakernel.runtime;

/** Names a kernel's parameter list, so that javac can match arguments to functions. */
public interface KernelSignature {}
