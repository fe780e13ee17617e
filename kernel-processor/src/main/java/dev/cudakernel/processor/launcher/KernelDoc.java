package dev.cudakernel.processor.launcher;

import com.palantir.javapoet.CodeBlock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A kernel's Javadoc, made safe to stand in another class. */
record KernelDoc(String description, Map<String, String> parameters) {
  private static final Pattern BLOCK_TAG = Pattern.compile("(?m)^\\s*(?=@\\w)");
  private static final Pattern PARAMETER = Pattern.compile("(?s)@param\\s+(\\S+)\\s+(.*)");

  static KernelDoc of(@Nullable String comment) {
    String text =
        (comment == null ? "" : comment)
            .replaceAll("\r\n?", "\n")
            .replaceAll("(?m)^ ", "")
            // References are relative to the kernel's class and imports.
            .replaceAll("\\{@(link|linkplain|value)\\s+#?", "{@code ")
            // Neither may end the comment early.
            .replace("*/", "*&#47;")
            .replace("\\u", "&#92;u");
    String[] parts = BLOCK_TAG.split("\n" + text + "\n", -1);
    Map<String, String> parameters = new HashMap<>();
    for (int i = 1; i < parts.length; i++) {
      Matcher tag = PARAMETER.matcher(parts[i]);
      if (tag.matches()) {
        parameters.put(tag.group(1), tag.group(2).strip());
      }
    }
    return new KernelDoc(parts[0].startsWith("@") ? "" : parts[0].strip(), parameters);
  }

  /** The kernel's description, then a paragraph about the generated member. */
  CodeBlock describe(String member) {
    return description.isEmpty()
        ? CodeBlock.of("$L\n", member)
        : CodeBlock.of("$L\n\n<p>$L\n", description, member);
  }

  CodeBlock tags(List<Argument> arguments) {
    CodeBlock.Builder tags = CodeBlock.builder();
    for (Argument argument : arguments) {
      String text =
          argument.sourceName().isEmpty()
              ? "one element, which takes the result"
              : parameters.getOrDefault(
                  argument.sourceName(), "the kernel's {@code " + argument.sourceName() + "}");
      tags.add("@param $L $L\n", argument.name(), text);
    }
    return tags.build();
  }
}
