package dev.cudakernel.processor.ir;

import java.util.List;

/** A method's body. */
public record Function(
    MethodId id, Location at, List<Variable> parameters, Type result, List<Stmt> body) {

  public Function withBody(List<Stmt> newBody) {
    return new Function(id, at, parameters, result, newBody);
  }

  /** Every statement, at any depth. */
  public List<Stmt> statements() {
    return Stmt.flatten(body);
  }
}
