package dev.cudakernel.suite.differential;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudakernel.nvrtc.Nvrtc;
import dev.cudakernel.nvrtc.NvrtcException;
import dev.cudakernel.runtime.Device;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Small expressions and loops must give on a GPU what they give on the JVM, by each {@link Road}. A
 * compiler's bug needs one particular shape, which a large random program rarely holds, and more
 * rarely lets show.
 */
@Tag("differential")
@Timeout(value = 60, unit = TimeUnit.MINUTES)
class EnumerationTest {
  /** Of the expressions, and of the loops, a seeded choice of at most this many runs. */
  private static final int SHAPES = Integer.getInteger("differential.shapes", 1500);

  private static final long SEED = Long.getLong("differential.seed", 0);
  private static final int PACKS_PER_BATCH = 8;

  /** One pack in so many is split into small kernels, as users write them. */
  private static final int PACKS_PER_SPLIT = 40;

  private static final int SHAPES_PER_SMALL_KERNEL = 4;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void expressionsAgreeWithTheJvm() throws NvrtcException {
    check("expressions", ExpressionShapes::all, 96);
  }

  @Test
  void loopsAgreeWithTheJvm() throws NvrtcException {
    check("loops", LoopShapes::all, 24);
  }

  @Test
  void theShapesHoldEachKnownMiscompilation() {
    assertThat(ExpressionShapes.all(0).stream().map(Shape::toString))
        .anyMatch(shape -> shape.matches("int: .*max\\(\\(Math.max\\(\\(-a\\), b\\)\\), c\\).*"))
        .anyMatch(shape -> shape.matches("long: .*\\(Math.abs\\(a\\)\\) < \\(0L\\).*"))
        .anyMatch(shape -> shape.matches("short: \\(byte\\) .*Half.of.*\\.bits\\(\\)\\)"));
    assertThat(LoopShapes.all(0).stream().map(Shape::statements))
        .anyMatch(loop -> loop.contains("(a), first = k; for (; k >= a && n < 5; k++)"));
  }

  private void check(String what, LongFunction<List<Shape>> shapes, int shapesPerPack)
      throws NvrtcException {
    Device device = Device.getDefault();
    assumeTrue(device.isGpu() && device.properties().architecture() >= 80, "needs a GPU of sm_80");
    assumeTrue(Nvrtc.find(getClass().getClassLoader()).isPresent(), "this host has no NVRTC");
    List<Shape> all = shapes.apply(SEED);
    List<Shape> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, new Random(SEED));
    List<Pack> packs = packs(shuffled.subList(0, Math.min(SHAPES, all.size())), shapesPerPack);
    Shards.Outcome outcome =
        Shards.compare(
            what,
            Shards.batches(packs, PACKS_PER_BATCH),
            batch -> batch.stream().mapToInt(pack -> pack.shapes().size()).sum(),
            this::mismatches);
    List<String> mismatches = outcome.mismatches();
    System.out.printf(
        "%d of %d %s ran on %s by %s, with %d mismatches%n",
        outcome.compared(), all.size(), what, device, Road.CHOSEN, mismatches.size());
    assertThat(mismatches).as("in %s", folder).isEmpty();
  }

  static List<Pack> packs(List<Shape> shapes, int shapesPerPack) {
    List<List<Shape>> groups = new ArrayList<>();
    shapes.stream()
        .collect(
            groupingBy(
                shape ->
                    shape.operands() + " " + shape.stored() + shape.result().contains("BFloat16"),
                TreeMap::new,
                Collectors.toList()))
        .values()
        .forEach(alike -> groups.addAll(Shards.batches(alike, shapesPerPack)));
    // So a run that is cut short has still tried every type.
    Collections.shuffle(groups, new Random(SEED));
    List<Pack> packs = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      boolean split = i % PACKS_PER_SPLIT == 0;
      Shards.batches(groups.get(i), split ? SHAPES_PER_SMALL_KERNEL : shapesPerPack)
          .forEach(some -> packs.add(new Pack("Pack" + packs.size(), some, split)));
    }
    return packs;
  }

  private List<String> mismatches(List<Pack> packs) {
    try (Batch batch =
        new Batch(
            packs.stream().map(Pack::program).toList(),
            folder.resolve(packs.get(0).name()),
            Road.buildOptions())) {
      List<Batch> roads = batch.onEachRoad();
      return packs.stream().flatMap(pack -> pack.mismatches(batch, roads).stream()).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
