package dev.cudakernel.processor.ir;

/** An operator whose result has the type of its operand. Integer negation wraps. */
public enum UnaryOp {
  NEGATE,
  COMPLEMENT,
  NOT
}
