package dev.cudakernel.examples.llama;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cudakernel.examples.llama.Tokenizer.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenizerTest {
  /** Later words score lower. The last is an accented e, as its two bytes. */
  private static final String WORDS = " |a|b|c|bc|ab|aa|abc| abc|\u00c3\u00a9";

  private final List<Token> tokens = new ArrayList<>();

  TokenizerTest() {
    Stream.of(
            Stream.of("<unk>", "<s>", "</s>"),
            IntStream.range(0, 256).mapToObj("<0x%02X>"::formatted),
            Stream.of(WORDS.split("\\|")))
        .flatMap(words -> words)
        .forEach(word -> tokens.add(new Token(word, -tokens.size())));
  }

  @ParameterizedTest
  @CsvSource({
    "'', <s>",
    "' ', '<s>| | '",
    "abc, <s>| abc",
    "cabcab, <s>| |c|abc|ab",
    "aab, <s>| |a|ab",
    "aaaaa, <s>| |aa|aa|a",
    "éz, <s>| |\u00c3\u00a9|<0x7A>",
    "😀, <s>| |<0xF0>|<0x9F>|<0x98>|<0x80>"
  })
  void theBestPairMergesFirstAndUnknownCharactersBecomeBytes(String text, String expected) {
    assertThat(Arrays.stream(new Tokenizer(tokens).encode(text)).mapToObj(tokens::get))
        .map(Token::bytes)
        .containsExactly(expected.split("\\|"));
  }

  @Test
  void aVocabularyWithoutBytesRefusesWhatItCannotSpell() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Tokenizer(tokens.subList(0, 100)).encode("z"))
        .withMessageContaining("cannot spell 'z'");
  }
}
