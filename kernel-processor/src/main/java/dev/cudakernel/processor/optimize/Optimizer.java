package dev.cudakernel.processor.optimize;

import dev.cudakernel.processor.ir.Program;

/** Runs the passes, in order. */
public final class Optimizer {
  private Optimizer() {}

  public static Program run(Program program) {
    Program checked =
        program.mapBodies(program.options().checked() ? RepeatedChecks::remove : Unchecked::apply);
    return checked.mapBodies(Tidy::apply);
  }
}
