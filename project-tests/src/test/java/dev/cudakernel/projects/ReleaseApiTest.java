package dev.cudakernel.projects;

import static org.assertj.core.api.Assertions.assertThat;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.AccessModifier;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiConstructor;
import japicmp.model.JApiField;
import japicmp.model.JApiMethod;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javassist.CtConstructor;
import javassist.CtField;
import javassist.Modifier;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Compares each library's public and protected members with those of the last release. */
@EnabledIfSystemProperty(named = Release.PROPERTY, matches = ".*", disabledReason = Release.ABSENT)
class ReleaseApiTest {
  /** Matches the classes of {@code internal} packages and of the processor's subpackages. */
  private static final Pattern NOT_API =
      Pattern.compile(".*\\.internal\\..*|dev\\.cudakernel\\.processor\\.\\w+\\..*");

  @ParameterizedTest
  @FieldSource("dev.cudakernel.projects.Artifacts#LIBRARIES")
  void aLibraryIsBinaryAndSourceCompatibleWithTheRelease(String library) throws IOException {
    JApiCmpArchive released = new JApiCmpArchive(Release.jar(library).toFile(), "released");
    JApiCmpArchive current = new JApiCmpArchive(Artifacts.jar(library, "").toFile(), "current");

    List<JApiClass> api =
        comparator().compare(released, current).stream()
            .filter(type -> !NOT_API.matcher(type.getFullyQualifiedName()).matches())
            .toList();
    api.forEach(ReleaseApiTest::allowNewElementsWithDefaults);
    api.forEach(ReleaseApiTest::ignoreHiddenConstructors);
    List<JApiClass> broken =
        api.stream()
            .filter(type -> !type.isBinaryCompatible() || !type.isSourceCompatible())
            .toList();

    assertThat(api).as("the API of %s", library).isNotEmpty();
    assertThat(broken).withFailMessage(() -> report(released, current, broken)).isEmpty();
    api.forEach(ReleaseApiTest::assertSameConstants);
  }

  /** Users' classes and kernels hold copies of constants, which japicmp does not compare. */
  private static void assertSameConstants(JApiClass type) {
    for (JApiField field : type.getFields()) {
      field
          .getOldFieldOptional()
          .filter(old -> field.getNewFieldOptional().isPresent() || mayHaveBeenCopied(old))
          .map(CtField::getConstantValue)
          .ifPresent(
              released ->
                  assertThat(field.getNewFieldOptional().map(CtField::getConstantValue))
                      .as("%s.%s", type.getFullyQualifiedName(), field.getName())
                      .contains(released));
    }
  }

  /** A private constant reaches users only within a device function. */
  private static boolean mayHaveBeenCopied(CtField constant) {
    String exported = "dev.cudakernel.DeviceFunction";
    return !Modifier.isPrivate(constant.getModifiers())
        || constant.getDeclaringClass().hasAnnotation(exported)
        || Stream.of(constant.getDeclaringClass().getDeclaredMethods())
            .anyMatch(method -> method.hasAnnotation(exported));
  }

  private static JarArchiveComparator comparator() throws IOException {
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.setAccessModifier(AccessModifier.PROTECTED);
    options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
    options.setOldClassPath(Release.classPath());
    options.setNewClassPath(
        List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)));
    return new JarArchiveComparator(options);
  }

  /**
   * An annotation's new element breaks no use of it if it has a default, but japicmp takes it for
   * an abstract method that users must implement.
   */
  private static void allowNewElementsWithDefaults(JApiClass type) {
    for (JApiMethod method : type.getMethods()) {
      if (method.getChangeStatus() == JApiChangeStatus.NEW
          && method.getNewMethod().orElseThrow().getAttribute("AnnotationDefault") != null) {
        method.getCompatibilityChanges().clear();
      }
    }
  }

  /** For source compatibility, japicmp also counts the constructors that no user could call. */
  private static void ignoreHiddenConstructors(JApiClass type) {
    for (JApiConstructor constructor : type.getConstructors()) {
      constructor
          .getOldConstructor()
          .map(CtConstructor::getModifiers)
          .filter(flags -> !Modifier.isPublic(flags) && !Modifier.isProtected(flags))
          .ifPresent(hidden -> constructor.getCompatibilityChanges().clear());
    }
  }

  private static String report(
      JApiCmpArchive released, JApiCmpArchive current, List<JApiClass> broken) {
    Options options = Options.newDefault();
    options.setOldArchives(List.of(released));
    options.setNewArchives(List.of(current));
    options.setOutputOnlyModifications(true);
    // The generator removes from the list what it does not print.
    return "The API breaks that of the release. '!' marks a binary break, and '*' a source break.\n"
        + new StdoutOutputGenerator(options, new ArrayList<>(broken)).generate();
  }
}
