package dev.cudakernel.processor.cuda;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.analysis.ProgramFacts;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Builtin;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.ir.NativeCode;
import dev.cudakernel.processor.ir.Program;
import dev.cudakernel.processor.ir.RowType;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.UnhandledKindException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the writers of one file share: the program's facts, and the names of its global things. */
final class TranslationUnit {
  /** A struct's own name, and those of its fields. */
  record StructNames(String type, List<String> fields) {}

  final Program program;
  final ProgramFacts facts;
  final Namer namer = new Namer();

  /** Each after those that it contains. */
  final Map<StructType, StructNames> structs = new LinkedHashMap<>();

  final Map<Expr.Table, String> tables = new LinkedHashMap<>();
  final Map<NativeCode, String> nativeFunctions = new LinkedHashMap<>();
  private final Set<NativeCode> natives = new LinkedHashSet<>();
  private final Map<MethodId, String> functions = new HashMap<>();

  TranslationUnit(Program program, ProgramFacts facts) {
    this.program = program;
    this.facts = facts;

    program.functions().forEach(this::survey);
    // Members and qualified names cannot be hidden, and a function body has a scope of its own.
    natives.stream()
        .filter(code -> !code.isFunctionBody())
        .forEach(code -> namer.reserveAllIn(code.template().replaceAll("(\\.|::)\\w+", "")));
    program
        .functions()
        .forEach(
            function ->
                functions.put(function.id(), globalName(function.id(), roleOf(function.id()))));
    natives.stream()
        .filter(NativeCode::isFunctionBody)
        .forEach(code -> nativeFunctions.put(code, globalName(code.id(), "")));
  }

  private String roleOf(MethodId function) {
    if (program.isCombiner(function)) {
      return "_combiner";
    }
    if (!program.isRoot(function) || function.equals(program.kernel().id())) {
      return "";
    }
    return program.fastPaths().stream()
        .filter(path -> path.function().equals(function))
        .map(path -> path.coarse() == null ? "_proven" : "_in_fours")
        .findFirst()
        .orElse("_lane");
  }

  private void survey(Function function) {
    declare(function.result());
    function.parameters().forEach(parameter -> declare(parameter.type()));
    for (Stmt statement : function.statements()) {
      if (statement.target() != null) {
        declare(statement.target().type());
      }
      if (statement instanceof Stmt.Invoke invoke) {
        natives.add(invoke.code());
        declare(invoke.code().result());
      }
      for (Expr expr : statement.expressions()) {
        declare(expr.type());
        if (expr instanceof Expr.Apply apply) {
          natives.add(apply.code());
        } else if (expr instanceof Expr.Table table) {
          tables.computeIfAbsent(table, unused -> globalName(table.field(), ""));
        }
      }
    }
  }

  private void declare(Type type) {
    if (type instanceof ArrayType array) {
      declare(array.leaf());
    } else if (type instanceof StructType struct && !structs.containsKey(struct)) {
      struct
          .fields()
          .forEach(
              field -> declare(field.type() instanceof RowType row ? row.element() : field.type()));
      // CUDA's own types, such as float4 and dim3, start with a small letter.
      String hint = struct.body() != null ? struct.simpleName() + "_lambda" : struct.simpleName();
      String name = namer.fresh(Character.isUpperCase(hint.charAt(0)) ? hint : "Struct_" + hint);
      List<String> fields = new ArrayList<>();
      namer.inScope(() -> struct.fields().forEach(field -> fields.add(namer.fresh(field.name()))));
      structs.put(struct, new StructNames(name, fields));
    }
  }

  /** The class's name keeps it apart from CUDA's many global functions. */
  String globalName(MethodId id, String suffix) {
    return namer.fresh(id.simpleOwner() + "_" + id.name().replace("<init>", "new") + suffix);
  }

  String nameOf(MethodId function) {
    return requireNonNull(functions.get(function));
  }

  StructNames namesOf(Type struct) {
    return requireNonNull(structs.get((StructType) struct));
  }

  /** Every function takes the fault context if the kernel has one, since any loop may watch it. */
  boolean hasFaults() {
    return !facts.faults().isEmpty() || facts.cooperation().syncsGrid();
  }

  /** Whether a loop of the function may wait for a thread that has faulted, or has not started. */
  boolean watchesForFaults(MethodId function) {
    return hasFaults()
        && (!program.isRoot(function)
            || facts.faulting().contains(function)
            || (facts.needsSoundInput() && facts.cooperation().crossesBlocks())
            || facts.cooperation().syncsGrid());
  }

  /** Whether a fault may end some threads of a block and not others, in a copy of the kernel. */
  boolean mayLoseThreads(MethodId root) {
    // Spoiled input may fault in other blocks alone, and a helper looks for faults in any entry.
    return watchesForFaults(root)
        || (facts.needsSoundInput()
            && program.function(root).statements().stream()
                .filter(Stmt.Call.class::isInstance)
                .flatMap(call -> program.statementsFrom(((Stmt.Call) call).callee()).stream())
                .anyMatch(this::looksForFaults));
  }

  private boolean looksForFaults(Stmt statement) {
    return Builtin.invokedBy(statement) == Builtin.STOP_IF_FAULTED
        || (statement instanceof Stmt.Loop loop && facts.cooperation().maySpin(loop));
  }

  /** Whether an intrinsic or a check uses a part of the prelude. */
  boolean uses(String part) {
    return natives.stream().anyMatch(code -> new Prelude(code.template()).has(part));
  }

  /**
   * The innermost rows are less than 2^31 elements apart, so one instruction finds their address.
   */
  static String strideTypeOf(ArrayType rows) {
    return rows.row().hasOpenRows() ? "long long" : "int";
  }

  String typeOf(Type type) {
    if (type instanceof ArrayType array && array.hasOpenRows()) {
      return "java::Rows<" + typeOf(array.row()) + ", " + strideTypeOf(array) + ">";
    }
    if (type instanceof ArrayType array) {
      return "java::Array<" + typeOf(array.element()) + ">";
    }
    if (type instanceof RowType row) {
      return "java::Row<" + typeOf(row.element()) + ", " + row.length() + ">";
    }
    if (type instanceof StructType) {
      return namesOf(type).type;
    }
    if (!(type instanceof Scalar scalar)) {
      throw new UnhandledKindException(TranslationUnit.class, type);
    }
    return switch (scalar) {
      case BOOLEAN -> "bool";
      case BYTE -> "signed char";
      case CHAR -> "unsigned short";
      case LONG -> "long long";
      default -> type.toString();
    };
  }
}
