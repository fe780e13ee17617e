/** Takes each kernel through the stages, and talks to the compiler that hosts the processor. */
@NullMarked
package dev.cudakernel.processor.driver;

import org.jspecify.annotations.NullMarked;
