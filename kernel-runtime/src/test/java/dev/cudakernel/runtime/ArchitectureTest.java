package dev.cudakernel.runtime;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses RUNTIME =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackagesOf(Device.class);

  @Test
  void jcudaAndJnaStayInTheCudaBackEnd() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..internal.cuda")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("jcuda..", "com.sun.jna..")
        .check(RUNTIME);
  }

  @Test
  void backEndsKnowNothingOfOrderOrOfEachOther() {
    for (String[] pair : new String[][] {{"..cuda", "..cpu"}, {"..cpu", "..cuda"}}) {
      noClasses()
          .that()
          .resideInAPackage(pair[0])
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(pair[1], "..order", "..launch")
          .check(RUNTIME);
    }
  }
}
