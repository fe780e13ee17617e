package dev.cudakernel.runtime.internal.resumable;

import dev.cudakernel.internal.Activation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import org.jspecify.annotations.Nullable;

/** Gets the right to define a class in a package. */
final class Lookups {
  private final Lookup launcher;

  /** The launcher's own lookup opens its module, which need not be open to the runtime. */
  Lookups(Lookup launcher) {
    this.launcher = launcher;
  }

  /** Null for a class in another named module that does not open its package. */
  @Nullable Lookup in(Class<?> type) {
    Module module = type.getModule();
    Lookups.class.getModule().addReads(module);
    try {
      Lookup lookup =
          MethodHandles.privateLookupIn(
              type,
              module == launcher.lookupClass().getModule() && launcher.hasFullPrivilegeAccess()
                  ? launcher
                  : MethodHandles.lookup());
      // The form's code names our internal classes.
      Activation.class.getModule().addOpens(Activation.class.getPackageName(), module);
      return lookup;
    } catch (IllegalAccessException closed) {
      return null;
    }
  }

  /** Initialising the class has it verified, before any thread depends on it. */
  static Class<?> define(Lookup lookup, byte[] file) {
    try {
      return lookup.ensureInitialized(lookup.defineClass(file));
    } catch (IllegalAccessException e) {
      throw new LinkageError("no class can be defined beside " + lookup.lookupClass(), e);
    }
  }
}
