package dev.cudakernel.processor.driver;

import java.util.Optional;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/** A class with our annotations, by name: javac may replace its elements between the rounds. */
public record KernelClass(@Nullable String module, String qualifiedName) {
  public static KernelClass of(TypeElement type, Elements elements) {
    ModuleElement module = elements.getModuleOf(type);
    return new KernelClass(
        module == null ? null : module.getQualifiedName().toString(),
        type.getQualifiedName().toString());
  }

  public Optional<TypeElement> resolve(Elements elements) {
    ModuleElement owner = module == null ? null : elements.getModuleElement(module);
    return Optional.ofNullable(
        owner == null
            ? elements.getTypeElement(qualifiedName)
            : elements.getTypeElement(owner, qualifiedName));
  }
}
