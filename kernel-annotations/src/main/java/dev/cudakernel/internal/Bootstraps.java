package dev.cudakernel.internal;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;

/**
 * Links the instructions of a resumable form that only the original method's class may execute. The
 * form lies in that class's package, so its own lookup grants the access.
 */
public final class Bootstraps {
  private Bootstraps() {}

  /**
   * A use of a field, a method or a constructor.
   *
   * @param kind a reference kind of {@link MethodHandleInfo}
   */
  public static CallSite member(
      Lookup form, String name, MethodType type, Class<?> original, int kind, Class<?> owner)
      throws ReflectiveOperationException {
    Lookup lookup = MethodHandles.privateLookupIn(original, form);
    return new ConstantCallSite(find(lookup, kind, owner, name, type).asType(type));
  }

  /** A lambda or a method reference, whose target is described as for {@link #member}. */
  public static CallSite lambda(
      Lookup form,
      String name,
      MethodType type,
      Class<?> original,
      MethodType erased,
      MethodType specific,
      int kind,
      Class<?> owner,
      String target,
      MethodType targetType)
      throws ReflectiveOperationException, LambdaConversionException {
    Lookup lookup = MethodHandles.privateLookupIn(original, form);
    return LambdaMetafactory.metafactory(
        lookup, name, type, erased, find(lookup, kind, owner, target, targetType), specific);
  }

  /**
   * Initialises a class, as the first call of one of its static methods does, and then is nothing.
   */
  public static CallSite initializer(Lookup form, String name, MethodType type, String className)
      throws ClassNotFoundException {
    Class.forName(className, true, form.lookupClass().getClassLoader());
    return new ConstantCallSite(MethodHandles.empty(type));
  }

  /** {@code type} is that of the handle, with any receiver first. */
  private static MethodHandle find(
      Lookup lookup, int kind, Class<?> owner, String name, MethodType type)
      throws ReflectiveOperationException {
    return switch (kind) {
      case MethodHandleInfo.REF_getField -> lookup.findGetter(owner, name, type.returnType());
      case MethodHandleInfo.REF_getStatic ->
          lookup.findStaticGetter(owner, name, type.returnType());
      case MethodHandleInfo.REF_putField ->
          lookup.findSetter(owner, name, type.lastParameterType());
      case MethodHandleInfo.REF_putStatic ->
          lookup.findStaticSetter(owner, name, type.lastParameterType());
      case MethodHandleInfo.REF_invokeStatic -> lookup.findStatic(owner, name, type);
      case MethodHandleInfo.REF_invokeSpecial ->
          lookup.findSpecial(owner, name, type.dropParameterTypes(0, 1), lookup.lookupClass());
      case MethodHandleInfo.REF_newInvokeSpecial ->
          lookup.findConstructor(owner, type.changeReturnType(void.class));
      default -> lookup.findVirtual(owner, name, type.dropParameterTypes(0, 1));
    };
  }
}
