package dev.cudakernel.processor.launcher;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeSpec;
import dev.cudakernel.processor.model.ArrayRecord;
import java.util.List;
import java.util.function.Function;
import javax.lang.model.element.Modifier;
import javax.lang.model.util.Types;

/**
 * The class that has a slice for each array of a {@code @CudaRecord}. It is no record, because
 * javac 17 crashes if a processor generates a record that it has already read from a class file, as
 * it does in an incremental build.
 */
final class SliceTwin {
  private final ArrayRecord record;
  private final boolean isSound;
  private final Types types;
  private final ClassName original;
  private final ClassName twin;
  private final List<Argument> components;

  SliceTwin(ArrayRecord record, boolean isSound, Types types) {
    this.isSound = isSound;
    this.record = record;
    this.types = types;
    this.original = ClassName.get(record.type());
    this.twin = Argument.twinOf(record);
    this.components = Argument.componentsOf(record, types);
  }

  TypeSpec.Builder type() {
    TypeSpec.Builder type =
        TypeSpec.classBuilder(twin)
            .addJavadoc("A {@code $L} whose arrays are slices.\n", original.simpleName())
            .addModifiers(Modifier.FINAL)
            .addSuperinterface(RuntimeTypes.KERNEL_CALL.peerClass("SliceRecord"))
            .addSuperinterface(AutoCloseable.class);
    MethodSpec.Builder constructor =
        MethodSpec.constructorBuilder()
            .addJavadoc("Groups slices that exist already.\n\n")
            .addModifiers(Modifier.PUBLIC);
    for (ParameterSpec component : Argument.parameters(components, true)) {
      String name = component.name();
      constructor
          .addJavadoc("@param $L as in the original\n", name)
          .addParameter(component)
          .addStatement("this.$1L = $1L", name);
      type.addField(component.type(), name, Modifier.PRIVATE, Modifier.FINAL)
          .addMethod(
              MethodSpec.methodBuilder(name)
                  .addJavadoc("{@return the component of this name}\n")
                  .addModifiers(Modifier.PUBLIC)
                  .returns(component.type())
                  .addStatement("return this.$L", name)
                  .build());
    }
    type.addMethods(List.of(constructor.build(), copyOf(), toHost(), close(), writeTo()));
    return record.type().getModifiers().contains(Modifier.PUBLIC)
        ? type.addModifiers(Modifier.PUBLIC)
        : type;
  }

  private MethodSpec copyOf() {
    return MethodSpec.methodBuilder("copyOf")
        .addJavadoc(
            "Copies each array to a slice. Components that are one array get one slice.\n\n")
        .addJavadoc("@param device where the slices lie\n@param original what they hold\n")
        .addJavadoc("@return the slices, which the caller closes\n")
        .addModifiers(Modifier.PUBLIC, Modifier.STATIC)
        .returns(twin)
        .addParameter(RuntimeTypes.SLICE.peerClass("Device"), "device")
        .addParameter(original, "original")
        .addCode(returning(onDevice(record, "original")))
        .build();
  }

  private CodeBlock onDevice(ArrayRecord outer, String path) {
    return construct(
        Argument.twinOf(outer),
        outer,
        component -> {
          String value = path + "." + component.sourceName() + "()";
          if (component.record() != null) {
            return onDevice(component.record(), value);
          }
          return component.isArray()
              ? CodeBlock.of("copies.once($S, $L, device::copyOf)", component.sourceName(), value)
              : CodeBlock.of("$L", value);
        });
  }

  private MethodSpec toHost() {
    return MethodSpec.methodBuilder("toHost")
        .addJavadoc("Copies each slice to a new array, once all that writes it is done.\n\n")
        .addJavadoc("@return a record of those arrays\n")
        .addModifiers(Modifier.PUBLIC)
        .returns(original)
        .addCode(returning(onHost(record, "this")))
        .build();
  }

  private CodeBlock onHost(ArrayRecord outer, String path) {
    return construct(
        ClassName.get(outer.type()),
        outer,
        component -> {
          String value = path + "." + component.name() + "()";
          if (component.record() != null) {
            return onHost(component.record(), value);
          }
          return component.isArray()
              ? CodeBlock.of(
                  "copies.once($S, $L, slice -> slice.toArray())", component.name(), value)
              : CodeBlock.of("$L", value);
        });
  }

  private MethodSpec close() {
    MethodSpec.Builder close = overriding("close").addJavadoc("Closes each slice.\n");
    components.stream()
        .filter(Argument::holdsArray)
        .forEach(each -> close.addStatement("this.$L.close()", each.name()));
    return close.build();
  }

  private MethodSpec writeTo() {
    MethodSpec.Builder writeTo =
        overriding("writeTo").addParameter(RuntimeTypes.KERNEL_CALL, "call");
    if (!components.isEmpty()) {
      writeTo.addStatement("call$L", Argument.puts(components, "this.", true, types));
    }
    return writeTo.build();
  }

  /** The twin of a record that is refused must not add errors of its own. */
  private CodeBlock returning(CodeBlock value) {
    CodeBlock.Builder code = CodeBlock.builder();
    return isSound
        ? code.addStatement(
                "$1T copies = new $1T()", RuntimeTypes.KERNEL_CALL.peerClass("RecordCopies"))
            .addStatement("return $L", value)
            .build()
        : code.addStatement("throw new $T()", AssertionError.class).build();
  }

  private static MethodSpec.Builder overriding(String name) {
    return MethodSpec.methodBuilder(name)
        .addAnnotation(Override.class)
        .addModifiers(Modifier.PUBLIC);
  }

  private CodeBlock construct(ClassName type, ArrayRecord of, Function<Argument, CodeBlock> value) {
    CodeBlock values =
        Argument.componentsOf(of, types).stream().map(value).collect(CodeBlock.joining(",$W"));
    return CodeBlock.of("new $T($L)", type, values);
  }
}
