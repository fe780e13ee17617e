package dev.cudakernel.examples.llama;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns text into tokens and back, by byte-pair encoding, as llama2.c does. */
public final class Tokenizer {
  /** The token that begins a sequence. A model that gives it has ended the last one. */
  public static final int BOS = 1;

  /** The tokens of the 256 bytes follow those for the unknown, the beginning and the end. */
  private static final int FIRST_BYTE = 3;

  private static final Pattern RAW_BYTE = Pattern.compile("<0x(\\p{XDigit}{2})>");

  /**
   * An entry of the vocabulary.
   *
   * @param bytes one in each char, since they need not be whole characters of UTF-8
   * @param score the higher it is, the sooner two tokens merge into this one
   */
  record Token(String bytes, float score) {}

  /** Two neighbours, at these places of the first sequence, and the token that they make. */
  private record Merge(int place, int left, int nextPlace, int right, int merged) {}

  private final List<Token> tokens;
  private final Map<String, Integer> numbers = new HashMap<>();

  Tokenizer(List<Token> tokens) {
    this.tokens = List.copyOf(tokens);
    for (int i = 0; i < tokens.size(); i++) {
      numbers.putIfAbsent(tokens.get(i).bytes, i);
    }
  }

  /**
   * The tokens of a text, after {@link #BOS}. As in training, a space goes before the first word.
   *
   * @throws IllegalArgumentException if the vocabulary is too small to spell the text
   */
  public int[] encode(String text) {
    if (tokens.size() <= BOS) {
      throw new IllegalArgumentException(
          "The vocabulary has no token to begin with. Use a model with a larger one.");
    }
    NavigableMap<Integer, Integer> sequence = new TreeMap<>(Map.of(0, BOS));
    if (!text.isEmpty()) {
      (" " + text).codePoints().forEach(character -> spell(character, sequence));
    }
    merge(sequence);
    return sequence.values().stream().mapToInt(Integer::intValue).toArray();
  }

  /** The bytes that a token stands for, which may be only a part of a character. */
  public byte[] decode(int previous, int token) {
    String bytes = tokens.get(token).bytes;
    Matcher raw = RAW_BYTE.matcher(bytes);
    if (raw.matches()) {
      return new byte[] {(byte) Integer.parseInt(raw.group(1), 16)};
    }
    return (previous == BOS && bytes.startsWith(" ") ? bytes.substring(1) : bytes)
        .getBytes(ISO_8859_1);
  }

  /** Appends a character's token or, if it has none, the tokens of its bytes. */
  private void spell(int character, Map<Integer, Integer> sequence) {
    byte[] bytes = Character.toString(character).getBytes(UTF_8);
    Integer whole = numbers.get(new String(bytes, ISO_8859_1));
    if (whole != null) {
      sequence.put(sequence.size(), whole);
      return;
    }
    for (byte each : bytes) {
      int token = FIRST_BYTE + Byte.toUnsignedInt(each);
      if (token >= tokens.size()) {
        throw new IllegalArgumentException(
            "The tokenizer cannot spell '"
                + Character.toString(character)
                + "'. Take it out of the prompt.");
      }
      sequence.put(sequence.size(), token);
    }
  }

  /** Merges the pair with the best score, or the first of several, until no pair is a token. */
  private void merge(NavigableMap<Integer, Integer> sequence) {
    // Subtracting from zero gives 0.0 for both zeros, which must count as equal.
    Queue<Merge> merges =
        new PriorityQueue<>(
            Comparator.comparingDouble((Merge merge) -> 0 - tokens.get(merge.merged).score)
                .thenComparingInt(Merge::place));
    sequence.keySet().forEach(place -> offer(sequence, place, merges));
    while (!merges.isEmpty()) {
      Merge merge = merges.remove();
      // An earlier merge may have used up either token.
      if (sequence.getOrDefault(merge.place, -1) == merge.left
          && sequence.getOrDefault(merge.nextPlace, -1) == merge.right) {
        sequence.put(merge.place, merge.merged);
        sequence.remove(merge.nextPlace);
        offer(sequence, merge.place - 1, merges);
        offer(sequence, merge.place, merges);
      }
    }
  }

  /** Offers the merge of the last token up to a place with the first after it, if there is one. */
  private void offer(NavigableMap<Integer, Integer> sequence, int place, Queue<Merge> merges) {
    Map.Entry<Integer, Integer> left = sequence.floorEntry(place);
    Map.Entry<Integer, Integer> right = sequence.higherEntry(place);
    if (left == null || right == null) {
      return;
    }
    Integer merged =
        numbers.get(tokens.get(left.getValue()).bytes + tokens.get(right.getValue()).bytes);
    if (merged != null) {
      merges.add(
          new Merge(left.getKey(), left.getValue(), right.getKey(), right.getValue(), merged));
    }
  }
}
