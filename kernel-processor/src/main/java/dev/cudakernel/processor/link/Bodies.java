package dev.cudakernel.processor.link;

import dev.cudakernel.processor.ir.MethodId;
import java.util.Optional;

/** Where the linker gets methods from. */
public interface Bodies {
  Optional<Body> find(MethodId id);
}
