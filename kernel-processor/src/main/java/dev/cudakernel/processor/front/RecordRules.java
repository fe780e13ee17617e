package dev.cudakernel.processor.front;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import dev.cudakernel.processor.diagnostic.Finding;
import dev.cudakernel.processor.diagnostic.Problem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/**
 * A launch takes a {@code @CudaRecord} apart by its accessors, and the CPU device puts it together
 * by its constructor. These rules see to it that the kernel then has the same fields as the caller.
 */
public final class RecordRules {
  private RecordRules() {}

  public static void check(TypeElement record, Trees trees, BiConsumer<Element, Finding> report) {
    List<String> names =
        record.getRecordComponents().stream().map(c -> c.getSimpleName().toString()).toList();
    for (ExecutableElement method : ElementFilter.methodsIn(record.getEnclosedElements())) {
      String name = method.getSimpleName().toString();
      if (names.contains(name)
          && method.getParameters().isEmpty()
          && trees.getTree(method) != null) {
        report.accept(method, finding(record, "declares the accessor '" + name + "'"));
      }
    }
    for (ExecutableElement constructor :
        ElementFilter.constructorsIn(record.getEnclosedElements())) {
      MethodTree tree = trees.getTree(constructor);
      // JLS 8.10.4: the canonical constructor's parameters have the components' names.
      if (tree != null
          && constructor.getParameters().stream()
              .map(p -> p.getSimpleName().toString())
              .toList()
              .equals(names)) {
        Changes changes = new Changes();
        changes.scan(tree.getBody(), null);
        changes.targets.stream()
            .filter(names::contains)
            .forEach(
                name ->
                    report.accept(
                        constructor, finding(record, "changes '" + name + "' in its constructor")));
      }
    }
  }

  private static Finding finding(TypeElement record, String problem) {
    return Finding.of(Problem.CUDA_RECORD, null, record.getSimpleName(), problem);
  }

  /** Finds the names that get another value than the parameter of that name has. */
  private static final class Changes extends TreeScanner<@Nullable Void, @Nullable Void> {
    final Set<String> targets = new LinkedHashSet<>();

    private static String nameOf(ExpressionTree target) {
      return target.toString().replaceAll("[()]", "").replaceFirst("^this\\.", "");
    }

    @Override
    public @Nullable Void visitAssignment(AssignmentTree tree, @Nullable Void unused) {
      String name = nameOf(tree.getVariable());
      if (!tree.getExpression().toString().equals(name)) {
        targets.add(name);
      }
      return super.visitAssignment(tree, null);
    }

    @Override
    public @Nullable Void visitCompoundAssignment(
        CompoundAssignmentTree tree, @Nullable Void unused) {
      targets.add(nameOf(tree.getVariable()));
      return super.visitCompoundAssignment(tree, null);
    }

    @Override
    public @Nullable Void visitUnary(UnaryTree tree, @Nullable Void unused) {
      if (tree.getKind().name().endsWith("CREMENT")) {
        targets.add(nameOf(tree.getExpression()));
      }
      return super.visitUnary(tree, null);
    }
  }
}
