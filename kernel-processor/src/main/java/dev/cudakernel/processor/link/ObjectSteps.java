package dev.cudakernel.processor.link;

import static java.util.Objects.requireNonNull;

import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Expr.Constant;
import dev.cudakernel.processor.ir.Exprs;
import dev.cudakernel.processor.ir.ObjectOp;
import dev.cudakernel.processor.ir.Scalar;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Links the steps on references, and keeps the fields of objects in variables. */
final class ObjectSteps {
  private final Frame in;

  ObjectSteps(Frame in) {
    this.in = in;
  }

  void link(Stmt.Operate step) {
    Cell target = in.targetOf(step);
    if (target != null && step.op() != ObjectOp.GET) {
      // The source has no name for the result, so a constant one needs no variable.
      target.isNamed = false;
    }
    switch (step.op()) {
      case NULL -> in.store(target, Shaped.NULL);
      case TEXT -> in.store(target, in.messages.join(step));
      case CLASS -> in.store(target, in.unions.of(new Kind.ClassLiteral(step.names().get(0))));
      case GET -> in.store(target, get(holder(step), step.names()));
      case PUT -> put(holder(step), step.names(), operand(step, 1));
      case PUT_STATIC -> throw Unlinkable.of(Problem.MUTABLE_STATIC, in.at, step.names().get(1));
      case CAST -> in.store(target, in.comparisons.cast(operand(step, 0), step.names().get(0)));
      case INSTANCE_OF ->
          in.store(target, in.comparisons.isInstance(operand(step, 0), step.names().get(0)));
      case IS_NULL -> in.store(target, in.comparisons.same(operand(step, 0), Shaped.NULL));
      case SAME -> in.store(target, in.comparisons.same(operand(step, 0), operand(step, 1)));
      case EVALUATE -> operand(step, 0);
      case THROW -> in.messages.raise(step.values().get(0));
      case REFUSE ->
          throw new Unlinkable(
              new Finding(
                  Problem.valueOf(step.names().get(0)), step.names().get(1), in.at, List.of()));
    }
  }

  private Shaped operand(Stmt.Operate step, int position) {
    return in.operands.link(step.values().get(position));
  }

  /** The object whose field a step names. */
  private Shaped holder(Stmt.Operate step) {
    return in.operands.nonNull(in.operands.asDeclared(operand(step, 0), step.names().get(0)));
  }

  /** Makes an object whose fields are all unset. */
  Site allocate(Stmt.Call call) {
    String type = call.callee().owner();
    List<Classes.Member> members = in.classes.membersOf(type);
    Supplier<Site> maker =
        () ->
            new Site(
                type,
                call.at(),
                members,
                members.stream().map(member -> in.newCell(member.name())).toList(),
                in.loops);
    Site site = in.activation.once(call, Site.class, Site.class, maker);
    in.snapshots.noteNew(site);
    for (int i = 0; i < members.size(); i++) {
      Cell field = site.fields.get(i);
      if (field.needsDefault) {
        in.store(field, defaultOf(members.get(i)));
      } else {
        in.flow.unset(field);
      }
    }
    return site;
  }

  private static Shaped defaultOf(Classes.Member field) {
    return field.type() instanceof Scalar scalar ? Shaped.of(Exprs.zero(scalar)) : Shaped.NULL;
  }

  /** An object that can no longer change, as a value that may be copied. */
  Shaped freeze(Site site, UnaryOperator<Shaped> eachField) {
    List<StructType.Field> fields =
        site.members.stream().map(m -> new StructType.Field(m.name(), m.type())).toList();
    return in.operands.construct(
        new StructType(site.className(), fields, null, null),
        IntStream.range(0, fields.size()).mapToObj(i -> read(site, i)).map(eachField).toList());
  }

  /** A field starts as zero or null only if that can be seen, which keeps null out of most. */
  private Shaped read(Site site, int index) {
    Cell field = site.fields.get(index);
    if (in.flow.mayBeUnset(field) && !field.needsDefault) {
      field.needsDefault = true;
      in.widen(field, defaultOf(site.members.get(index)).shape());
      in.needAnotherPass();
    }
    return in.read(field);
  }

  /** A field of a record or a lambda, or of what an older release took for a struct. */
  Shaped part(Shaped value, Expr.Field field) {
    String declared = field.value().type() instanceof StructType struct ? struct.name() : null;
    return fromEach(
        value,
        kind -> {
          if (declared != null && !in.classes.isSubtype(kind.className(), declared)) {
            return null;
          }
          if (kind instanceof Kind.Value own && field.index() < own.parts().size()) {
            in.linker.dependOn(own.form());
            return in.unions.partOf(value, own, field.index());
          }
          if (kind instanceof Kind.Element element) {
            return in.argumentObjects.get(
                value, element, in.classes.membersOf(kind.className()).get(field.index()).name());
          }
          return kind instanceof Site site ? read(site, field.index()) : null;
        });
  }

  private Shaped get(Shaped object, List<String> field) {
    return fromEach(
        object,
        kind -> {
          if (!in.classes.mayBe(kind, field.get(0))) {
            return null;
          }
          if (kind instanceof Kind.Value value && value.isEnum()) {
            return ofConstant(in.unions.partOf(object, value, 0), value.form(), field);
          }
          int index = in.classes.indexOf(kind.className(), field);
          if (index >= 0 && kind instanceof Site site) {
            return read(site, index);
          }
          if (index >= 0 && kind instanceof Kind.Element element) {
            return in.argumentObjects.get(object, element, field.get(1));
          }
          if (index >= 0 && kind instanceof Kind.Value value) {
            in.linker.dependOn(value.form());
            return in.unions.partOf(object, value, index);
          }
          throw Unlinkable.of(
              Problem.UNSUPPORTED, in.at, "field '" + field.get(1) + "' of " + kind.className());
        });
  }

  private Shaped ofConstant(Shaped ordinal, StructType enumeration, List<String> field) {
    if (field.equals(List.of(Classes.ENUM, "ordinal"))) {
      return ordinal;
    }
    IntFunction<Shaped> ofOne =
        i ->
            in.classes.isSubtype(in.classes.classOf(enumeration, i), field.get(0))
                ? in.linker.literals.ofEnum(enumeration, i, field, in.at)
                : Shaped.NOTHING;
    return ordinal.folded() instanceof Constant known
        ? ofOne.apply((int) known.asLong())
        : in.unions.pick(
            ordinal.expr(),
            IntStream.range(0, requireNonNull(enumeration.constants()).size())
                .mapToObj(ofOne)
                .toList(),
            0);
  }

  /** Reads something from whichever kind a reference is. A kind that gives null cannot occur. */
  private Shaped fromEach(
      Shaped object, java.util.function.Function<Kind, @Nullable Shaped> reader) {
    List<Expr> conditions = new ArrayList<>();
    List<Shaped> values = new ArrayList<>();
    for (Kind kind : object.shape().kinds) {
      Shaped value = reader.apply(kind);
      if (value != null) {
        conditions.add(in.unions.is(object, kind));
        values.add(value);
      }
    }
    return in.unions.choose(conditions, values);
  }

  private void put(Shaped object, List<String> field, Shaped value) {
    List<Expr> conditions = new ArrayList<>();
    List<Runnable> stores = new ArrayList<>();
    for (Kind kind : object.shape().kinds) {
      int index = in.classes.indexOf(kind.className(), field);
      // From JDK 18, javac drops the field for an outer instance that is never used.
      if (index >= 0 && in.classes.isSubtype(kind.className(), field.get(0))) {
        in.snapshots.noteChange(kind);
        if (kind instanceof Kind.Element element) {
          conditions.add(in.unions.is(object, kind));
          stores.add(() -> in.argumentObjects.put(object, element, field.get(1), value));
          continue;
        }
        if (!(kind instanceof Site site)) {
          throw Unlinkable.of(Problem.MUTABLE_STATIC, in.at, field.get(1));
        }
        conditions.add(in.unions.is(object, kind));
        stores.add(
            () -> {
              in.store(
                  site.fields.get(index),
                  in.operands.asDeclared(value, site.members.get(index).type()));
              in.flow.set(site.fields.get(index));
            });
      }
    }
    in.branch(conditions, stores);
  }
}
