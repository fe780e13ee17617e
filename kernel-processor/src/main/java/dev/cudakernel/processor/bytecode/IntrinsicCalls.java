package dev.cudakernel.processor.bytecode;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.Intrinsic;
import dev.cudakernel.TensorMap;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.front.Intrinsics;
import dev.cudakernel.processor.front.NativeCalls;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.OpenType;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.link.ClassInfo;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.MethodNode;

/** Lowers the calls of methods that have {@link Intrinsic} in their class files. */
final class IntrinsicCalls {
  /** The types of an intrinsic's values nest no deeper, unless one contains itself. */
  private static final int MAX_NESTING = 16;

  private static final Pattern TENSOR_MAP = Pattern.compile("/TensorMap<\\[(\\[*.)>");

  private final BytecodeMethods methods;
  private final Steps steps;

  IntrinsicCalls(BytecodeMethods methods, Steps steps) {
    this.methods = methods;
    this.steps = steps;
  }

  static boolean isIntrinsic(Member member) {
    return find(member.method().invisibleAnnotations, Intrinsic.class) != null;
  }

  /** The arguments start with any receiver. Gives null if the result is void. */
  @Nullable Expr lower(Member member, List<Expr> given, Runnable beforeWrite) {
    MethodNode method = member.method();
    Intrinsic intrinsic = requireNonNull(find(method.invisibleAnnotations, Intrinsic.class));
    Type result = typeOf(Descriptors.type(Descriptors.result(method.desc)), 0);
    List<Intrinsics.Parameter> parameters = parameters(member);
    NativeCode code;
    try {
      if (parameters.size() < given.size()) {
        Intrinsics.requireEmptyReceiver(member.id(), BrokenRule::new);
      }
      code = Intrinsics.code(member.id(), intrinsic, parameters, result, BrokenRule::new);
    } catch (BrokenRule broken) {
      return steps.refuse(result, Problem.INTRINSIC, member.id(), broken.reason);
    }
    List<Expr> arguments =
        new ArrayList<>(given.subList(given.size() - parameters.size(), given.size()));
    for (int i = 0; i < arguments.size(); i++) {
      Type type = parameters.get(i).type();
      if (type.isConcrete()
          || (type instanceof ArrayType && !(arguments.get(i).type() instanceof ArrayType))) {
        arguments.set(i, steps.narrowed(arguments.get(i), type));
      }
    }
    if (!code.isPure()) {
      beforeWrite.run();
    }
    return new NativeCalls(steps.out)
        .invoke(
            steps.at,
            code,
            Intrinsics.guardOf(intrinsic, code),
            arguments,
            result == Scalar.VOID ? null : result);
  }

  private List<Intrinsics.Parameter> parameters(Member member) {
    List<Intrinsics.Parameter> parameters = new ArrayList<>();
    if (!member.is(Opcodes.ACC_STATIC) && "java/lang/Record".equals(member.owner().superName)) {
      parameters.add(
          new Intrinsics.Parameter(
              typeOf(Descriptors.type(member.parameters().get(0)), 0), null, false));
    }
    List<String> descriptors = Descriptors.parameters(member.method().desc);
    List<AnnotationNode>[] all = member.method().invisibleParameterAnnotations;
    // Only the generic signature has the element of a tensor map.
    Matcher maps = TENSOR_MAP.matcher(String.valueOf(member.method().signature));
    for (int i = 0; i < descriptors.size(); i++) {
      Type type =
          descriptors.get(i).equals(TensorMap.class.descriptorString()) && maps.find()
              ? ArrayType.tensorMap(Descriptors.type(maps.group(1)))
              : typeOf(Descriptors.type(descriptors.get(i)), 0);
      List<AnnotationNode> own = all == null ? null : all[i];
      parameters.add(
          new Intrinsics.Parameter(
              type,
              find(own, Intrinsic.Indexed.class),
              find(own, Intrinsic.ReadOnly.class) != null));
    }
    return parameters;
  }

  /** Native code takes records, immutable classes and enums as structs. */
  private Type typeOf(Type type, int nesting) {
    if (type instanceof ArrayType array) {
      return new ArrayType(typeOf(array.element(), nesting));
    }
    if (!(type instanceof OpenType open) || nesting == MAX_NESTING) {
      return type;
    }

    ClassInfo info = methods.hierarchy.describe(Descriptors.internalName(open.name())).orElse(null);
    if (info != null && info.constants() != null) {
      return new StructType(
          info.name(),
          List.of(new StructType.Field("ordinal", Scalar.INT)),
          info.constants(),
          null);
    } else if (info == null || !isValue(info)) {
      return type;
    }
    return new StructType(
        info.name(),
        info.fields().stream()
            .map(field -> new StructType.Field(field.name(), typeOf(field.type(), nesting + 1)))
            .toList(),
        null,
        null);
  }

  private static boolean isValue(ClassInfo type) {
    return Record.class.getName().equals(type.superclass())
        || (Object.class.getName().equals(type.superclass())
            && !type.name().startsWith("java.")
            && type.fields().stream().allMatch(ClassInfo.Field::isFinal));
  }

  /** An annotation as reflection would give it, if its elements are constants or enums. */
  private static <A extends Annotation> @Nullable A find(
      @Nullable List<AnnotationNode> annotations, Class<A> type) {
    for (AnnotationNode annotation :
        annotations == null ? List.<AnnotationNode>of() : annotations) {
      if (annotation.desc.equals(type.descriptorString())) {
        List<Object> pairs = annotation.values == null ? List.of() : annotation.values;
        return type.cast(
            Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, element, none) -> valueOf(element, pairs)));
      }
    }
    return null;
  }

  private static Object valueOf(Method element, List<Object> pairs) {
    for (int i = 0; i < pairs.size(); i += 2) {
      if (pairs.get(i).equals(element.getName())) {
        return pairs.get(i + 1) instanceof String[] constant
            ? Intrinsic.Effect.valueOf(constant[1])
            : pairs.get(i + 1);
      }
    }
    return element.getDefaultValue();
  }
}
