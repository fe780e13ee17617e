package dev.cudakernel.processor.cuda;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.analysis.Facts;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What the writers of one file share: the program's facts, and the names of its global things. */
final class Unit {
  final Program program;
  final Facts facts;
  final Namer namer = new Namer();
  private final Map<MethodId, String> functions = new HashMap<>();
  private final Map<NativeCode, String> nativeFunctions = new LinkedHashMap<>();

  Unit(Program program, Facts facts) {
    this.program = program;
    this.facts = facts;
    Set<NativeCode> natives = new LinkedHashSet<>();
    for (Function function : program.functions()) {
      for (Stmt statement : function.statements()) {
        if (statement instanceof Stmt.Invoke invoke) {
          natives.add(invoke.code());
        }
        statement.expressions().stream()
            .filter(Expr.Apply.class::isInstance)
            .forEach(expr -> natives.add(((Expr.Apply) expr).code()));
      }
    }
    // Members and qualified names cannot be hidden, and a function body has a scope of its own.
    natives.stream()
        .filter(code -> !code.isFunctionBody())
        .forEach(code -> namer.reserveAllIn(code.template().replaceAll("(\\.|::)\\w+", "")));
    program
        .functions()
        .forEach(function -> functions.put(function.id(), globalName(function.id(), "")));
    natives.stream()
        .filter(NativeCode::isFunctionBody)
        .forEach(code -> nativeFunctions.put(code, globalName(code.id(), "")));
  }

  /** The class's name keeps it apart from CUDA's many global functions. */
  String globalName(MethodId id, String suffix) {
    return namer.fresh(id.simpleOwner() + "_" + id.name() + suffix);
  }

  String nameOf(MethodId function) {
    return requireNonNull(functions.get(function));
  }

  Map<NativeCode, String> nativeFunctions() {
    return nativeFunctions;
  }

  /**
   * Every function takes the fault context if the kernel can fault, since any loop may watch it.
   */
  boolean hasFaults() {
    return !facts.faults().isEmpty();
  }

  String typeOf(Type type) {
    if (type instanceof ArrayType array) {
      return "java::Array<" + typeOf(array.element()) + ">";
    }
    return switch ((Scalar) type) {
      case BOOLEAN -> "bool";
      case BYTE -> "signed char";
      case CHAR -> "unsigned short";
      case LONG -> "long long";
      default -> type.toString();
    };
  }
}
