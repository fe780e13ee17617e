package dev.cudakernel.processor.driver;

import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import dev.cudakernel.processor.model.ArrayRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.lang.model.type.TypeMirror;

/**
 * Gives a kernel the parameters that a launch passes. A record of arrays arrives as its components
 * and is put together first, so that every later stage sees its arrays as ordinary arguments. A
 * constant parameter still arrives, but the kernel uses its variant's value instead.
 */
final class LaunchParameters {
  private final Function declared;
  private final List<Variable> parameters = new ArrayList<>();
  private final List<Type> types = new ArrayList<>();
  private final List<Stmt> setUp = new ArrayList<>();
  private int added;
  private int nextId;

  LaunchParameters(Function declared) {
    this.declared = declared;
    this.nextId =
        1
            + Stream.concat(
                    declared.parameters().stream(),
                    declared.statements().stream().map(Stmt::target))
                .filter(Objects::nonNull)
                .mapToInt(Variable::id)
                .max()
                .orElse(0);
  }

  /** Takes the next declared parameter, with the type that it has in this specialization. */
  void add(TypeMirror mirror, Type type) {
    Variable parameter = declared.parameters().get(added++);
    if (ArrayRecord.of(mirror).isPresent()) {
      setUp.add(
          new Stmt.Declare(declared.at(), parameter, receive(parameter.name(), mirror, type)));
    } else {
      parameters.add(parameter);
      types.add(ArrayType.ofParameter(type));
    }
  }

  /** Takes the next declared parameter, which is constant. */
  void add(int value) {
    Variable parameter = declared.parameters().get(added++);
    receive(parameter.name(), parameter.type());
    setUp.add(new Stmt.Declare(declared.at(), parameter, Expr.Constant.of(value)));
  }

  /** Adds the array that takes the result of a kernel which returns a value. */
  void addResult(Type value) {
    receive("result", new ArrayType(value));
  }

  private Expr receive(String name, TypeMirror mirror, Type type) {
    ArrayRecord record = ArrayRecord.of(mirror).orElse(null);
    if (record == null) {
      return new Expr.Read(receive(name, type));
    }
    StructType struct = (StructType) type;
    List<Expr> fields = new ArrayList<>();
    for (StructType.Field field : struct.fields()) {
      fields.add(
          receive(
              name + "." + field.name(),
              record.components().get(fields.size()).asType(),
              field.type()));
    }
    return new Expr.Construct(struct, List.copyOf(fields));
  }

  private Variable receive(String name, Type type) {
    Variable parameter = new Variable(nextId++, name, type);
    parameters.add(parameter);
    types.add(ArrayType.ofParameter(type));
    return parameter;
  }

  Function function() {
    return new Function(
        declared.id(),
        declared.at(),
        List.copyOf(parameters),
        declared.result(),
        Stream.concat(setUp.stream(), declared.body().stream()).toList());
  }

  /** The linked type of each of the function's parameters. */
  List<Type> types() {
    return List.copyOf(types);
  }
}
