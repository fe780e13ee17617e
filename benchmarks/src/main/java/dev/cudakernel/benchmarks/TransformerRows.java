package dev.cudakernel.benchmarks;

import static dev.cudakernel.benchmarks.Benchmarks.isWanted;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cudakernel.CudaKernel;
import dev.cudakernel.FloatMath;
import dev.cudakernel.Half;
import dev.cudakernel.Index;
import dev.cudakernel.Reduce;
import dev.cudakernel.algorithms.Attention;
import dev.cudakernel.algorithms.Philox;
import dev.cudakernel.examples.llama.Decoder;
import dev.cudakernel.examples.llama.Format;
import dev.cudakernel.examples.llama.HalfWeightsSlices;
import dev.cudakernel.examples.llama.Model;
import dev.cudakernel.examples.llama.RandomSource;
import dev.cudakernel.examples.llama.Shape;
import dev.cudakernel.runtime.Range;
import dev.cudakernel.runtime.Slice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Attention, and a model's pass over a prompt, beside PyTorch in a process of its own. */
final class TransformerRows {
  private static final int TOKENS = 8192;
  private static final int WIDTH = 2048;
  private static final int SAMPLED = 509;
  private static final List<Integer> HEAD_SIZES = List.of(128, 64);
  private static final List<Integer> PROMPTS = List.of(16, 128, 509, 2048);

  private final Contest contest;

  TransformerRows(Contest contest) {
    this.contest = contest;
  }

  @CudaKernel
  static void randomHalves(@Index int i, Half[] out) {
    out[i] = Half.of(Philox.gaussians(2, i, 0).x());
  }

  /** Computes an element of some queries plainly. No score is large enough to overflow. */
  @CudaKernel(reduce = Reduce.SUM)
  static int countWrong(
      @Index int x,
      @Index int sample,
      int size,
      boolean causal,
      Half[][] q,
      Half[][] k,
      Half[][] v,
      Half[][] out) {
    int query = sample * SAMPLED;
    int head = x / size * size;
    float total = 0;
    float sum = 0;
    for (int key = 0; key < (causal ? query + 1 : k.length); key++) {
      float score = 0;
      for (int i = head; i < head + size; i++) {
        score += q[query][i].toFloat() * k[key][i].toFloat();
      }
      float weight = FloatMath.exp(score / FloatMath.sqrt(size));
      total += weight;
      sum += weight * v[key][x].toFloat();
    }
    return Math.abs(out[query][x].toFloat() - sum / total) <= 2e-3f ? 0 : 1;
  }

  void attention() {
    if (!isWanted("attention")) {
      return;
    }
    Iterator<Double> theirs = torch("attention", List.of(TOKENS, WIDTH), HEAD_SIZES);
    Slice<Half[]> numbers = contest.zeros(Half[].class, 4L * TOKENS * WIDTH);
    TransformerRowsLauncher.randomHalves(Range.of(numbers.length()), numbers);
    List<Slice<Half[][]>> matrices =
        IntStream.range(0, 4)
            .mapToObj(
                i ->
                    numbers
                        .reshape(Half[][].class, 4 * TOKENS, WIDTH)
                        .slice((long) i * TOKENS, (i + 1L) * TOKENS))
            .toList();
    for (int size : HEAD_SIZES) {
      for (boolean causal : new boolean[] {false, true}) {
        Attention<Half> attention =
            causal ? Attention.ofHalves(size).causal() : Attention.ofHalves(size);
        Runnable ours =
            () ->
                attention.apply(
                    matrices.get(0),
                    matrices.get(1),
                    matrices.get(2),
                    matrices.get(3),
                    contest.stream);
        ours.run();
        Range sample = Range.of(WIDTH, TOKENS / SAMPLED + 1);
        Contest.requireNone(
            "attention",
            TransformerRowsLauncher.countWrong(
                sample,
                size,
                causal,
                matrices.get(0),
                matrices.get(1),
                matrices.get(2),
                matrices.get(3)));
        contest.print(
            "attention, " + (causal ? "causal" : "full") + ", beside cuDNN",
            TOKENS + " tokens, " + WIDTH / size + " heads of " + size,
            theirs.next(),
            contest.millis(ours)[0]);
      }
    }
  }

  void prompts() {
    if (!isWanted("prompt")) {
      return;
    }
    Shape shape = Decoding.LLAMA_1B;
    List<Integer> sizes =
        List.of(
            shape.width(),
            shape.hidden(),
            shape.layers(),
            shape.heads(),
            shape.keyHeads(),
            shape.vocabulary());
    Iterator<Double> theirs = torch("prompt", sizes, PROMPTS);
    try (Model<HalfWeightsSlices> model =
            new Model<>(contest.device, new RandomSource(contest.device, shape), Format.HALVES);
        Decoder<HalfWeightsSlices> decoder = new Decoder<>(model, shape.context())) {
      for (int length : PROMPTS) {
        try (Prefill prefill = new Prefill(model, decoder, length, contest.stream)) {
          prefill.checkAgainstDecoder();
          contest.print(
              "prompt of the 1B shape, beside PyTorch's graph",
              length + " tokens",
              theirs.next(),
              contest.millis(prefill::launch)[0]);
        }
      }
    }
  }

  /** Runs peers.py while this process leaves the GPU alone, and gives each time that it prints. */
  private Iterator<Double> torch(String work, List<Integer> sizes, List<Integer> cases) {
    contest.stream.synchronize();
    try {
      Stream<String> numbers = Stream.concat(sizes.stream(), cases.stream()).map(String::valueOf);
      Process python =
          new ProcessBuilder(
                  Stream.concat(Stream.of("python3", "-c", Twins.text("peers.py"), work), numbers)
                      .toList())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      String output = new String(python.getInputStream().readAllBytes(), UTF_8);
      if (python.onExit().join().exitValue() != 0) {
        throw new IOException("These rows need a python3 with PyTorch for CUDA.");
      }
      return output.lines().map(Double::valueOf).iterator();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
