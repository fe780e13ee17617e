package dev.cudakernel.runtime;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses RUNTIME =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackagesOf(Device.class);

  /** A package may import only those after it. */
  private static final List<String> LAYERS =
      List.of(
          "api",
          "launch",
          "order",
          "resource",
          "cpu",
          "resumable",
          "cuda",
          "backend",
          "fault",
          "memory");

  private static String internal(String name) {
    return "dev.cudakernel.runtime.internal." + name + "..";
  }

  @Test
  void importsPointOneWay() {
    for (int i = 1; i < LAYERS.size(); i++) {
      noClasses()
          .that()
          .resideInAPackage(internal(LAYERS.get(i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(
              LAYERS.stream().limit(i).map(ArchitectureTest::internal).toArray(String[]::new))
          .check(RUNTIME);
    }
  }

  @Test
  void theInternalPackagesHaveNoCycle() {

    slices()
        .matching("dev.cudakernel.runtime.internal.(**)")
        .should()
        .beFreeOfCycles()
        .check(RUNTIME);
    noClasses()
        .that()
        .resideInAPackage("..runtime.internal")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..runtime.internal.*..")
        .check(RUNTIME);
  }

  @Test
  void onlyTheApiPackageKnowsAPublicHandle() {
    noClasses()
        .that()
        .resideInAPackage("..internal..")
        .and()
        .resideOutsideOfPackage(internal("api"))
        .should()
        .dependOnClassesThat(
            JavaClass.Predicates.belongToAnyOf(
                    Slice.class,
                    DeviceSlice.class,
                    HostSlice.class,
                    TensorSlice.class,
                    ShapedTensorSlice.class,
                    Device.class,
                    CudaStream.class,
                    CudaEvent.class,
                    CudaGraph.class,
                    CudaModule.class,
                    LaunchConfig.class,
                    Range.class)
                .or(JavaClass.Predicates.equivalentTo(MemoryPool.class)))
        .check(RUNTIME);
  }

  @Test
  void onlyTheApiPackageKnowsWhichBackEndsThereAre() {
    for (String backEnd : List.of(internal("cpu"), internal("cuda"))) {
      noClasses()
          .that()
          .resideInAPackage("..internal..")
          .and()
          .resideOutsideOfPackages(internal("api"), backEnd)
          .should()
          .dependOnClassesThat()
          .resideInAPackage(backEnd)
          .check(RUNTIME);
    }
  }

  /** A profiler's NVTX library is no part of the driver. */
  @Test
  void jcudaAndJnaStayBehindTheDriverInterface() {
    noClasses()
        .that()
        .resideOutsideOfPackage(internal("cuda.driver"))
        .and()
        .haveNameNotMatching(".*NvtxTool.*")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("jcuda..", "com.sun.jna..")
        .check(RUNTIME);
  }
}
