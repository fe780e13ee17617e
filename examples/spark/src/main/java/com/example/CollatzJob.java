package com.example;

import dev.cudakernel.runtime.Device;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.util.CollectionAccumulator;

/** Counts numbers by their Collatz steps, with a kernel and without, and compares the two. */
public final class CollatzJob {
  /** Enough rows to fill a GPU, and few enough that a partition need not fit in memory. */
  private static final int BATCH = 1 << 20;

  private static final int PARTITIONS = 8;

  private CollatzJob() {}

  /** Takes how many numbers each partition has. */
  public static void main(String[] args) {
    long each = args.length > 0 ? Long.parseLong(args[0]) : 100_000;
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("Collatz"))) {
      JavaRDD<Long> numbers =
          spark
              .parallelize(LongStream.range(0, PARTITIONS).boxed().toList(), PARTITIONS)
              .flatMap(
                  part -> LongStream.rangeClosed(part * each + 1, (part + 1) * each).iterator());
      CollectionAccumulator<String> places = spark.sc().collectionAccumulator();

      Map<Integer, Long> byKernel =
          numbers.mapPartitions(rows -> onGpu(rows, places)).countByValue();
      Map<Integer, Long> byPlainJava = numbers.map(Collatz::steps).countByValue();

      new TreeSet<>(places.value()).forEach(System.out::println);
      if (!byKernel.equals(byPlainJava)) {
        throw new AssertionError("The kernel's counts differ from the plain job's.");
      }
      System.out.println(
          "Both jobs agree on "
              + PARTITIONS * each
              + " numbers. The longest takes "
              + new TreeSet<>(byKernel.keySet()).last()
              + " steps.");
    }
  }

  private static Iterator<Integer> onGpu(
      Iterator<Long> rows, CollectionAccumulator<String> places) {
    ResourceInformation gpu = TaskContext.get().resourcesJMap().get("gpu");
    if (gpu == null) {
      throw new IllegalStateException("This task has no GPU. Set spark.task.resource.gpu.amount.");
    }
    Device device = Device.assigned(gpu.addresses()[0]);
    places.add(
        "Executor "
            + ManagementFactory.getRuntimeMXBean().getName()
            + " ran GPU "
            + gpu.addresses()[0]
            + "'s tasks on "
            + device);

    return Stream.iterate(nextBatch(rows), batch -> batch.length > 0, done -> nextBatch(rows))
        .flatMap(batch -> Arrays.stream(Collatz.stepsOn(device, batch)).boxed())
        .iterator();
  }

  private static long[] nextBatch(Iterator<Long> rows) {
    LongStream.Builder batch = LongStream.builder();
    for (int i = 0; i < BATCH && rows.hasNext(); i++) {
      batch.add(rows.next());
    }
    return batch.build().toArray();
  }
}
