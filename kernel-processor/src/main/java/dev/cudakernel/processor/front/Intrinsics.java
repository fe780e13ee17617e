package dev.cudakernel.processor.front;

import com.sun.source.tree.Tree;
import dev.cudakernel.Gpu;
import dev.cudakernel.Intrinsic;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.NativeCode.ArrayUse;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Reads and checks a method's {@link Intrinsic} annotation. */
final class Intrinsics {
  private Intrinsics() {}

  /** Null if the method is no intrinsic. Problems are reported at the call. */
  static @Nullable NativeCode read(MethodLowering in, ExecutableElement method, Tree call) {
    Intrinsic intrinsic = method.getAnnotation(Intrinsic.class);
    if (intrinsic == null) {
      return null;
    }
    MethodId id = in.javac.idOf(method);
    // The receiver of threadIdx.x() and its like carries no data.
    if (!method.getModifiers().contains(Modifier.STATIC)
        && !id.owner().startsWith(Gpu.class.getName() + "$")) {
      throw in.refuse(call, Problem.INTRINSIC, id, "is not static");
    }
    List<? extends VariableElement> parameters = method.getParameters();
    List<Type> types = parameters.stream().map(p -> in.typeOf(p.asType(), call)).toList();
    List<ArrayUse> arrays = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Intrinsic.Indexed indexed = parameters.get(i).getAnnotation(Intrinsic.Indexed.class);
      boolean isArray = types.get(i) instanceof ArrayType;
      if (indexed == null) {
        if (isArray) {
          arrays.add(new ArrayUse(i, 0, true, true));
        }
      } else if (isArray
          && indexed.count() > 0
          && i + 1 < types.size()
          && types.get(i + 1) == Scalar.INT) {
        arrays.add(new ArrayUse(i, indexed.count(), indexed.reads(), indexed.writes()));
      } else {
        throw in.refuse(
            call,
            Problem.INTRINSIC,
            id,
            "needs an array, then an int, and a positive count for @Indexed");
      }
    }
    Type result = in.typeOf(method.getReturnType(), call);
    if (result.holdsArray()
        || !result.isConcrete()
        || !types.stream()
            .allMatch(
                type -> type.isConcrete() && (type instanceof ArrayType || !type.holdsArray()))) {
      throw in.refuse(
          call,
          Problem.INTRINSIC,
          id,
          "is generic, returns an array, or takes one inside another value");
    }
    Matcher placeholder = NativeCode.PLACEHOLDER.matcher(intrinsic.value());
    while (placeholder.find()) {
      if (Integer.parseInt(placeholder.group(1)) >= types.size()) {
        throw in.refuse(call, Problem.INTRINSIC, id, "has no parameter for " + placeholder.group());
      }
    }
    return new NativeCode(id, intrinsic.value(), types, result, intrinsic.effect(), arrays);
  }
}
