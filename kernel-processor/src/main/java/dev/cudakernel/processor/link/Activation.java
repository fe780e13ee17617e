package dev.cudakernel.processor.link;

import dev.cudakernel.processor.diagnostic.Finding.Step;
import dev.cudakernel.processor.ir.Function;
import dev.cudakernel.processor.ir.Label;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.Origin;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a method's body in a {@link Frame}: the frame's own method, or one that is inlined.
 * It lasts through all passes over the frame, and so keeps what they have learnt.
 */
final class Activation {
  final Function function;

  /** The inlined calls that lead here. */
  final List<Step> chain;

  /** Where its returns put their value, if that is wanted. */
  @Nullable Cell result;

  /** What a return leaves, in a body that is inlined. */
  @Nullable Label exit;

  /** Whether it only builds an exception that is about to be thrown. */
  boolean buildsException;

  /** The variables whose values were computed by code that was left out before a throw. */
  final Set<Variable> lost = new HashSet<>();

  private final Frame frame;
  private final @Nullable Origin origin;
  private final Map<Variable, Integer> definitions = new HashMap<>();
  private final Set<Variable> declaredEmpty = new HashSet<>();
  private final Map<Variable, Cell> cells = new HashMap<>();
  private final Map<Label, Label> labels = new HashMap<>();
  private final Map<Location, Location> places = new HashMap<>();
  private final IdentityHashMap<Stmt, Map<Object, Object>> made = new IdentityHashMap<>();

  Activation(Frame frame, Function function, List<Step> chain, @Nullable Origin origin) {
    this.frame = frame;
    this.function = function;
    this.chain = chain;
    this.origin = origin;
    function.parameters().forEach(parameter -> definitions.put(parameter, 1));
    for (Stmt statement : function.statements()) {
      if (statement instanceof Stmt.Declare declare && declare.value() == null) {
        declaredEmpty.add(declare.target());
      } else if (statement.target() != null) {
        definitions.merge(statement.target(), 1, Integer::sum);
      }
    }
  }

  boolean isInlined() {
    return origin != null;
  }

  /** The cell of a variable, which comes into being where this is first asked. */
  Cell cellOf(Variable variable) {
    return cells.computeIfAbsent(
        variable,
        unused -> {
          Cell cell = isInlined() ? frame.newCell(variable.name()) : frame.namedCell(variable);
          cell.isShared = definitions.getOrDefault(variable, 0) > 1;
          // Of the branches that assign such a variable, constant arguments may leave only one.
          boolean mayBeChosen = isInlined() && declaredEmpty.contains(variable);
          if (cell.isShared && !mayBeChosen && variable.type() instanceof Scalar scalar) {
            // Finding out that it is not constant would take another pass.
            cell.shape = Shape.of(scalar);
          }
          return cell;
        });
  }

  Label label(Label own) {
    return isInlined() ? labels.computeIfAbsent(own, unused -> frame.newLabel(own.name())) : own;
  }

  /**
   * The place for a linked statement, which tells a fault the calls that it was inlined through.
   */
  Location place(Location own) {
    return origin == null
        ? own
        : places.computeIfAbsent(own, unused -> frame.linker.inlined(own, origin, chain));
  }

  /** What a statement has made for a purpose in an earlier pass, or else makes now. */
  <T> T once(Stmt statement, Object purpose, Class<T> type, Supplier<T> maker) {
    return type.cast(
        made.computeIfAbsent(statement, unused -> new HashMap<>())
            .computeIfAbsent(purpose, unused -> maker.get()));
  }
}
