/** Writes launchers, from declarations alone. All use of JavaPoet is here. */
@NullMarked
package dev.cudakernel.processor.launcher;

import org.jspecify.annotations.NullMarked;
