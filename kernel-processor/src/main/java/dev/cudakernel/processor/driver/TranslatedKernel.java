package dev.cudakernel.processor.driver;

import dev.cudakernel.internal.KernelDescriptor;
import dev.cudakernel.internal.KernelDescriptor.Build;
import dev.cudakernel.internal.KernelDescriptor.Parameter;
import dev.cudakernel.processor.analysis.Facts;
import dev.cudakernel.processor.analysis.SharedMemory;
import dev.cudakernel.processor.cuda.CudaSource;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.model.KernelMethod;
import java.util.List;

/** A kernel that has become CUDA C. */
record TranslatedKernel(KernelMethod method, Program program, Facts facts, CudaSource source) {
  KernelDescriptor describe(int ptx, List<Integer> cubins) {
    return new KernelDescriptor(
        method.displayName(),
        program.options().indices(),
        program.options().blockDim(),
        (int) SharedMemory.staticBytes(program),
        facts.cooperation().waits(),
        program.arguments().stream().map(this::describe).toList(),
        source.entries(),
        facts.faults().table(),
        facts.faults().assertionClasses(),
        new Build(source.options(), ptx, cubins));
  }

  private Parameter describe(Variable parameter) {
    boolean read = facts.flow().reads(parameter);
    return new Parameter(
        parameter.name(),
        parameter.type().toString(),
        read,
        facts.flow().writes(parameter),
        !read && facts.covered().contains(parameter));
  }
}
