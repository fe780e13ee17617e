package dev.cudakernel.processor.front;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.cudakernel.processor.ir.MethodId;
import dev.cudakernel.processor.link.Bodies;
import dev.cudakernel.processor.link.Body;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;

/** The methods of this compilation. Each is lowered once, when it is first asked for. */
public final class SourceMethods implements Bodies {
  private final Javac javac;
  private final Map<MethodId, ExecutableElement> known = new HashMap<>();
  private final Map<MethodId, Optional<Body>> lowered = new HashMap<>();
  private final Map<Element, Map<Element, TreePath>> pathsByClass = new HashMap<>();

  public SourceMethods(Javac javac) {
    this.javac = javac;
  }

  public MethodId register(ExecutableElement method) {
    MethodId id = javac.idOf(method);
    register(id, method);
    return id;
  }

  void register(MethodId id, ExecutableElement method) {
    known.put(id, method);
  }

  @Override
  public Optional<Body> find(MethodId id) {
    return lowered.computeIfAbsent(id, this::lower);
  }

  private Optional<Body> lower(MethodId id) {
    ExecutableElement method = known.get(id);
    TreePath path =
        method == null
            ? null
            : pathsByClass.computeIfAbsent(method.getEnclosingElement(), this::index).get(method);
    if (method == null || path == null || ((MethodTree) path.getLeaf()).getBody() == null) {
      return Optional.empty();
    }
    return Optional.of(new MethodLowering(javac, this, method, path).lower());
  }

  /** Trees.getPath searches the whole file, which would be quadratic if done for each method. */
  private Map<Element, TreePath> index(Element type) {
    Map<Element, TreePath> paths = new HashMap<>();
    TreePath classPath = javac.trees.getPath(type);
    if (classPath != null) {
      for (Tree member : ((ClassTree) classPath.getLeaf()).getMembers()) {
        if (member instanceof MethodTree) {
          TreePath path = new TreePath(classPath, member);
          paths.put(javac.trees.getElement(path), path);
        }
      }
    }
    return paths;
  }
}
