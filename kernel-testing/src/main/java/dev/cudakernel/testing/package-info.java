/** Tests of kernels: a JUnit 5 extension, and the checking CPU device, which finds races. */
@NullMarked
package dev.cudakernel.testing;

import org.jspecify.annotations.NullMarked;
