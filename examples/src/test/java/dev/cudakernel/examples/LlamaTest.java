package dev.cudakernel.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.cudakernel.examples.llama.Checkpoint;
import dev.cudakernel.examples.llama.Tensor;
import dev.cudakernel.runtime.Device;
import dev.cudakernel.runtime.Slice;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LlamaTest {
  private static final List<String> WORDS = List.of(" ", "H", "i", "Hi", " Hi", "!");
  private static final int VOCABULARY = 3 + 256 + WORDS.size();
  private static final int WIDTH = 8;
  private static final int CONTEXT = 12;

  /** A word, the three bytes of a euro sign, an escape, an exclamation mark, and the beginning. */
  private static final int[] STORY = {1, 263, 3 + 0xE2, 3 + 0x82, 3 + 0xAC, 3 + 0x1B, 264, 1};

  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  @TempDir private Path folder;
  private Path model;
  private Path tokenizer;

  @BeforeEach
  void writeFiles() throws IOException {
    model = write("model.bin", storyteller());
    tokenizer = write("tokens.bin", tokenizer(VOCABULARY));
  }

  @Test
  void bytesJoinIntoCharactersAndTheTextEndsAtTheNextBeginning() throws IOException {
    assertThat(run(model, tokenizer, 12)).isEqualTo("Hi€!\n");
    assertThat(log.toString(UTF_8)).containsPattern("7 of 12 steps, at [\\d.]+ tokens/s");
  }

  @Test
  void aCharacterThatTheLastStepCutsIsLeftOut() throws IOException {
    assertThat(run(model, tokenizer, 3)).isEqualTo("Hi\n");
  }

  @Test
  void thePromptOverridesTheModelAndIsThenContinued() throws IOException {
    assertThat(run(model, tokenizer, 12, "!ü Hi")).isEqualTo("!ü Hi€!\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eachTensorIsReadFromItsPlace(boolean shared) throws IOException {
    // A model of width 8, with 3 hidden units, 2 layers, 2 heads over 1, 5 tokens and 6 positions.
    String layout =
        "EMBEDDING 40, ATTENTION_GAINS 8 8, QUERY 64 64, KEY 32 32, VALUE 32 32, OUTPUT 64 64,"
            + " FEED_FORWARD_GAINS 8 8, GATE 24 24, DOWN 24 24, UP 24 24, FINAL_GAINS 8";
    int tablesEnd = 608 + 2 * 12;
    ByteBuffer file = header(8, 3, 2, 2, 1, shared ? 5 : -5, 6);
    for (int i = 0; i < tablesEnd + (shared ? 0 : 40); i++) {
      file.putFloat(i);
    }
    Checkpoint checkpoint = Checkpoint.read(write("counting.bin", bytes(file)));

    int start = 0;
    for (String entry : layout.split(", ")) {
      String[] words = entry.split(" ");
      for (int layer = 0; layer < words.length - 1; layer++) {
        int length = Integer.parseInt(words[layer + 1]);
        try (Slice<float[]> tensor = checkpoint.open(Tensor.valueOf(words[0]), layer)) {
          assertThat(tensor.toArray()).as(entry).hasSize(length).startsWith(start);
        }
        start += length;
      }
    }
    assertThat(checkpoint.shape().sharedClassifier()).isEqualTo(shared);
    if (!shared) {
      assertThat(checkpoint.open(Tensor.CLASSIFIER, 0).toArray()).hasSize(40).startsWith(tablesEnd);
    }
  }

  @Test
  void filesOfTheWrongLengthAreRefused() throws IOException {
    byte[] weights = storyteller();
    byte[] tokens = tokenizer(VOCABULARY);
    refuseModel(new byte[0], "cut short", "Download it again");
    refuseModel(Arrays.copyOf(weights, weights.length - 1), "cut short", "for " + weights.length);
    refuseModel(Arrays.copyOf(weights, weights.length + 4), "too long", "legacy float32");
    refuseTokenizer(new byte[0], "cut short");
    refuseTokenizer(Arrays.copyOf(tokens, tokens.length - 1), "cut short, after 264 of 265");
    refuseTokenizer(Arrays.copyOf(tokens, tokens.length + 3), "too long");
    refuseTokenizer(tokenizer(260), "260 tokens, and the model has 265", "trained with");
    refuseTokenizer(tokenizer(300), "300 tokens, and the model has 265");
  }

  @ParameterizedTest
  @CsvSource({
    "GGUF...., GGUF",
    "24ka...., ak42",
    "'xy......{\"__metadata__\"', safetensors",
    "version https://git-lfs.github.com, Git LFS",
    "<!DOCTYPE html>, text"
  })
  void otherFormatsAreNamed(String start, String name) throws IOException {
    String binary = name.contains("LFS") ? start : start.replace('.', '\0');
    refuseModel(binary.getBytes(ISO_8859_1), name, "--version 0");
    refuseTokenizer(binary.getBytes(ISO_8859_1), name, "tokenizer.bin");
  }

  @Test
  void absurdHeadersAreRefusedBeforeAnythingIsAllocated() throws IOException {
    refuseModel(bytes(header(Integer.MAX_VALUE, 4, 1, 1, 1, 5, 6)), "width is 2147483647");
    refuseModel(bytes(header(8, 4, 1, 0, 1, 5, 6)), "number of heads is 0");
    refuseModel(bytes(header(8, 4, 1, 3, 1, 5, 6)), "3 heads do not divide");
    refuseModel(bytes(header(8, 4, 1, 4, 3, 5, 6)), "3 key heads do not divide");
    refuseModel(bytes(header(8, 4, 1, 2, 1, Integer.MIN_VALUE, 6)), "vocabulary");
    refuseModel(bytes(header(1 << 18, 1 << 20, 1 << 12, 1, 1, -1 << 24, 1 << 24)), "cut short");
    refuseModel(Arrays.copyOf(bytes(header(2, 1, 1, 1, 1, 1, 1)), 156), "heads have a size of 2");
    refuseTokenizer(bytes(header(-7, 0, 0)), "longest token has -7 bytes");
    refuseTokenizer(bytes(header(7, 0, Integer.MAX_VALUE)), "token 0 has 2147483647 bytes");
  }

  @Test
  void wrongPathsAreRefused() {
    refuse(List.of(tokenizer, model, 5), "is a tokenizer", "model first");
    refuse(List.of(model, model, 5), "is a model", "tokenizer second");
    refuse(List.of(folder, tokenizer, 5), "is a folder", "MODEL");
    refuse(List.of(model, folder.resolve("lost.bin"), 5), "no file", "lost.bin", "TOKENIZER");
    refuse(List.of(model, tokenizer), "MODEL TOKENIZER STEPS [PROMPT]");
    refuse(List.of(model, tokenizer, 5, "two", "words"), "quotes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-1", "13", "1.5", "many", "", "99999999999"})
  void badStepsAreRefused(String steps) {
    refuse(List.of(model, tokenizer, steps), "STEPS is '" + steps + "'", "from 1 to 12");
  }

  @Test
  void aPromptMustFitTheContextAndTheSteps() {
    refuse(List.of(model, tokenizer, 12, "Hi ".repeat(999) + "Hi"), "1001 tokens", "Shorten it");
    refuse(List.of(model, tokenizer, 2, "Hi Hi"), "3 tokens", "STEPS is 2", "Raise");
  }

  /**
   * A model whose layer does nothing, and whose classifier gives each token's heir in the story.
   */
  private static byte[] storyteller() {
    float[] embedding = new float[VOCABULARY * WIDTH];
    float[] classifier = new float[VOCABULARY * WIDTH];
    for (int i = 0; i < STORY.length - 1; i++) {
      embedding[STORY[i] * WIDTH + i] = 1;
      classifier[STORY[i + 1] * WIDTH + i] = 1;
    }
    float[] ones = new float[WIDTH];
    Arrays.fill(ones, 1);
    float[] layer = new float[2 * WIDTH + 7 * WIDTH * WIDTH];
    float[] tables = new float[CONTEXT * WIDTH];
    ByteBuffer file = header(WIDTH, WIDTH, 1, 1, 1, -VOCABULARY, CONTEXT);
    for (float[] part : List.of(embedding, layer, ones, tables, classifier)) {
      for (float weight : part) {
        file.putFloat(weight);
      }
    }
    return bytes(file);
  }

  private static byte[] tokenizer(int size) {
    List<String> tokens = new ArrayList<>(List.of("<unk>", "\n<s>\n", "\n</s>\n"));
    for (int i = 0; i < 256; i++) {
      tokens.add("<0x%02X>".formatted(i));
    }
    tokens.addAll(WORDS);
    ByteBuffer file = header(6);
    for (int i = 0; i < size; i++) {
      String token = i < tokens.size() ? tokens.get(i) : "#" + i;
      file.putFloat(-i).putInt(token.length()).put(token.getBytes(UTF_8));
    }
    return bytes(file);
  }

  private static ByteBuffer header(int... values) {
    ByteBuffer file = ByteBuffer.allocate(1 << 15).order(ByteOrder.LITTLE_ENDIAN);
    Arrays.stream(values).forEach(file::putInt);
    return file;
  }

  private static byte[] bytes(ByteBuffer file) {
    return Arrays.copyOf(file.array(), file.position());
  }

  private Path write(String name, byte[] bytes) throws IOException {
    return Files.write(folder.resolve(name), bytes);
  }

  private void refuseModel(byte[] file, String... phrases) throws IOException {
    refuse(List.of(write("other.bin", file), tokenizer, 5), phrases);
  }

  private void refuseTokenizer(byte[] file, String... phrases) throws IOException {
    refuse(List.of(model, write("other.bin", file), 5), phrases);
  }

  private void refuse(List<?> arguments, String... phrases) {
    assertThatIOException()
        .isThrownBy(() -> run(arguments.toArray()))
        .withMessageContainingAll(phrases);
  }

  private String run(Object... arguments) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Llama.run(
        Device.getDefault(),
        new PrintStream(out, false, ISO_8859_1),
        new PrintStream(log, true, UTF_8),
        Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
    return out.toString(UTF_8);
  }
}
