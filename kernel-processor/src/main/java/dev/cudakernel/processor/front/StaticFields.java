package dev.cudakernel.processor.front;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.ir.ArrayType;
import dev.cudakernel.processor.ir.Expr;
import dev.cudakernel.processor.ir.Location;
import dev.cudakernel.processor.ir.Stmt;
import dev.cudakernel.processor.ir.Type;
import dev.cudakernel.processor.ir.Variable;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/** Lowers what gives a static final field its value to a function that returns that value. */
final class StaticFields {
  private final MethodLowering in;
  private final VariableElement field;
  private final List<? extends Tree> members;

  StaticFields(MethodLowering in, VariableElement field) {
    this.in = in;
    this.field = field;
    this.members = in.methods.membersOf(requireNonNull(field.getEnclosingElement()));
  }

  void lower() {
    in.result = in.typeOf(field.asType(), in.tree());
    Set<Element> fields = new HashSet<>(Set.of(field));
    Set<Tree> blocks = new HashSet<>();
    gather(fields, blocks);
    List<Tree> parts =
        members.stream()
            .filter(
                member ->
                    blocks.contains(member)
                        || (member instanceof VariableTree
                            && fields.contains(in.elementOf(member))))
            .<Tree>map(member -> member)
            .toList();
    for (Tree part : parts) {
      if (part instanceof VariableTree declaration) {
        Element element = in.elementOf(declaration);
        if (element.asType().getKind() == TypeKind.ARRAY) {
          in.methods.tableUses(element).requireUnchanging(in, element, declaration, parts);
        }
        Variable variable = in.declare(declaration);
        Type type = variable.type();
        if (in.result instanceof ArrayType
            && !(type instanceof ArrayType)
            && (type.holdsArray() || !type.isConcrete())) {
          throw in.refuse(
              in.tree(),
              Problem.MUTABLE_TABLE,
              field.getSimpleName(),
              "'" + variable.name() + "', which is built with it, could hold it");
        }
        in.out.add(new Stmt.Declare(in.at(part), variable, null));
      }
    }
    for (Tree part : parts) {
      if (part instanceof BlockTree block) {
        in.statements.lowerAll(List.of(block));
      } else if (part instanceof VariableTree declaration && declaration.getInitializer() != null) {
        Variable variable = in.scope.find(in.elementOf(part)).orElseThrow();
        in.out.add(
            new Stmt.Assign(
                in.at(part),
                variable,
                in.expressions.lower(declaration.getInitializer(), variable.type())));
      }
    }
    // The place of the return tells the linker from when on the value is final.
    Location end = in.javac.locateEnd(new TreePath(in.path(), parts.get(parts.size() - 1)));
    in.out.add(new Stmt.Return(end, new Expr.Read(in.scope.find(field).orElseThrow())));
  }

  /**
   * The static blocks that build the field, and the other fields that those build along with it.
   */
  private void gather(Set<Element> fields, Set<Tree> blocks) {
    for (boolean grown = true; grown; ) {
      grown = false;
      for (Tree member : members) {
        if (member instanceof BlockTree block && block.isStatic() && !blocks.contains(block)) {
          Set<Element> built = builtIn(block);
          if (!Collections.disjoint(built, fields)) {
            fields.addAll(built);
            grown = blocks.add(block);
          }
        }
      }
    }
  }

  /** The final fields of this class that a block assigns, or that are arrays which it may write. */
  private Set<Element> builtIn(BlockTree block) {
    Set<Element> built = new HashSet<>();
    new TreePathScanner<Void, Void>() {
      @Override
      public Void visitAssignment(AssignmentTree tree, Void unused) {
        note(new TreePath(getCurrentPath(), tree.getVariable()), true);
        return super.visitAssignment(tree, null);
      }

      @Override
      public Void visitIdentifier(IdentifierTree tree, Void unused) {
        note(getCurrentPath(), false);
        return null;
      }

      @Override
      public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
        note(getCurrentPath(), false);
        return super.visitMemberSelect(tree, null);
      }

      private void note(TreePath name, boolean assigned) {
        Element element = in.javac.trees.getElement(name);
        if (element != null
            && element.getKind() == ElementKind.FIELD
            && Objects.equals(element.getEnclosingElement(), field.getEnclosingElement())
            && element.getModifiers().containsAll(Set.of(Modifier.STATIC, Modifier.FINAL))
            && (assigned
                || (element.asType().getKind() == TypeKind.ARRAY
                    && !in.methods.tableUses(element).onlyReads(name)))) {
          built.add(element);
        }
      }
    }.scan(new TreePath(in.path().getParentPath(), block), null);
    return built;
  }
}
