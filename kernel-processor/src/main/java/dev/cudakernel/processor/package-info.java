/** The annotation processor. Only its class name and its options are API; its packages are not. */
@NullMarked
package dev.cudakernel.processor;

import org.jspecify.annotations.NullMarked;
