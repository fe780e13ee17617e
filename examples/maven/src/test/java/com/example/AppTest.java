package com.example;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.Range;
import org.junit.jupiter.api.Test;

class AppTest {
  @Test
  void theKernelAgreesWithPlainJava() {
    float[] out = new float[2];

    AppLauncher.apply(Range.of(2), new float[] {0, 4}, out);

    assertArrayEquals(new float[] {Formula.of(0), Formula.of(4)}, out);
  }

  @Test
  void aRangeThatIsTooLongIsAnException() {
    KernelFaultException fault =
        assertThrows(
            KernelFaultException.class,
            () -> AppLauncher.apply(Range.of(3), new float[2], new float[2]));

    assertInstanceOf(ArrayIndexOutOfBoundsException.class, fault.getCause());
  }
}
