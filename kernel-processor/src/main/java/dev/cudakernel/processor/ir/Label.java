package dev.cudakernel.processor.ir;

/** What a break or continue names. Its id is unique in its function; its name is only a hint. */
public record Label(int id, String name) {}
