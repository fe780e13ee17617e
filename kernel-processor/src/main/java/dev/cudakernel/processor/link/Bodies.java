package dev.cudakernel.processor.link;

import dev.cudakernel.processor.ir.MethodId;
import java.util.Optional;

/** Where the linker gets functions from. */
public interface Bodies {
  Optional<Body> find(MethodId id);

  /** The method that a call reaches on a value of the named type. Empty if it is abstract there. */
  Optional<MethodId> implementation(String type, MethodId called);
}
