package dev.cudakernel.processor.ir;

/** A parameter, local or temporary. Its id is unique in its function; its name is only a hint. */
public record Variable(int id, String name, Type type) {}
