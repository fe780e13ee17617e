package dev.cudakernel.processor.ir;

/**
 * Where an inlined statement came from, so that a fault still has all of its frames.
 *
 * @param call the call that it replaced, which may have been inlined itself
 */
public record Origin(MethodId method, Location call) {}
