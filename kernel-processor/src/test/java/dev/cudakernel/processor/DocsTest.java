package dev.cudakernel.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudakernel.processor.diagnostic.Problem;
import dev.cudakernel.processor.front.JdkMethods;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class DocsTest {
  private static String page(String name) throws IOException {
    return Files.readString(Path.of("../docs", name));
  }

  @Test
  void theErrorsPageHasOneSectionForEachTagWithItsRemedy() throws IOException {
    String page = page("errors.md");
    assertThat(page.lines().filter(line -> line.startsWith("### ")).map(line -> line.substring(4)))
        .containsExactlyInAnyOrderElementsOf(
            Arrays.stream(Problem.values()).map(Problem::tag).toList());
    for (Problem problem : Problem.values()) {
      String section = page.split("### " + problem.tag() + "\n", -1)[1].split("\n#", -1)[0];
      assertThat(section.replace("`", "").replaceAll("\\s+", " "))
          .containsIgnoringCase(problem.remedy());
    }
  }

  @Test
  void theLanguagePageNamesEveryMethodOfTheJdk() throws IOException {
    String page = page("language.md");
    JdkMethods.signatures()
        .forEach(
            signature ->
                assertThat(page)
                    .containsPattern("\\b" + signature.replaceAll(".*\\.|\\(.*", "") + "\\b"));
  }
}
