package dev.cudakernel.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** ASCII lines of tab-separated words, each line led by a keyword. A word may be any string. */
public final class Lines {
  private static final Pattern ESCAPE = Pattern.compile("%([0-9a-f]{4})");

  /** One line. */
  public record Line(String keyword, List<String> words) {}

  private final List<Line> lines = new ArrayList<>();

  public static Lines parse(String text) {
    Lines parsed = new Lines();
    text.lines()
        .map(line -> Arrays.stream(line.split("\t", -1)).map(Lines::unescape).toList())
        .forEach(words -> parsed.lines.add(new Line(words.get(0), words.subList(1, words.size()))));
    return parsed;
  }

  public void add(String keyword, Object... words) {
    lines.add(new Line(keyword, Arrays.stream(words).map(String::valueOf).toList()));
  }

  public List<Line> all() {
    return lines;
  }

  List<List<String>> all(String keyword) {
    return lines.stream().filter(line -> line.keyword.equals(keyword)).map(Line::words).toList();
  }

  List<String> only(String keyword) {
    return all(keyword).get(0);
  }

  List<Integer> numbers(String keyword) {
    return only(keyword).stream().map(Integer::valueOf).toList();
  }

  public int number(String keyword) {
    return numbers(keyword).get(0);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (Line line : lines) {
      text.append(line.keyword);
      line.words.forEach(word -> escape(word, text.append('\t')));
      text.append('\n');
    }
    return text.toString();
  }

  private static void escape(String word, StringBuilder text) {
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      if (c < ' ' || c > '~' || c == '%') {
        text.append('%').append(HexFormat.of().toHexDigits(c));
      } else {
        text.append(c);
      }
    }
  }

  private static String unescape(String word) {
    return ESCAPE
        .matcher(word)
        .replaceAll(
            m -> Matcher.quoteReplacement(String.valueOf((char) Integer.parseInt(m.group(1), 16))));
  }
}
