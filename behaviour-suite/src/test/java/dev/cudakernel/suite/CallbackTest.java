package dev.cudakernel.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cudakernel.runtime.CudaEvent;
import dev.cudakernel.runtime.CudaGraph;
import dev.cudakernel.runtime.DeviceSlice;
import dev.cudakernel.runtime.HostFn;
import dev.cudakernel.runtime.HostSlice;
import dev.cudakernel.runtime.KernelFaultException;
import dev.cudakernel.runtime.MemoryPool;
import dev.cudakernel.runtime.StreamCallback;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CallbackTest extends OnDevice {
  @Test
  void callbacksGetTheirStreamAndItsStatusInOrder() {
    DeviceSlice<int[]> data = ints(0);
    List<Object> log = new CopyOnWriteArrayList<>();
    StreamCallback callback =
        (stream, failure) ->
            log.addAll(List.of(stream, failure == null ? "fine" : failure.getClass()));
    Gate gate = Gate.on(first);
    first.addCallback(callback);
    poke(first, 9, data);
    first.addCallback(callback);
    Gate.pause();
    assertThat(log).isEmpty();
    gate.open();

    assertThatThrownBy(first::synchronize).isInstanceOf(KernelFaultException.class);
    assertThat(log).containsExactly(first, "fine", first, KernelFaultException.class);
  }

  @Test
  void whatACallbackThrowsSurfacesAtTheNextWait() {
    first.addCallback((stream, failure) -> stream.synchronize());

    assertThatThrownBy(first::synchronize)
        .isInstanceOf(CompletionException.class)
        .cause()
        .hasMessageContaining("stream callback may not use a device");
    first.synchronize();
  }

  @Test
  void aFutureCoversTheWorkSoFarAndItsStagesMayUseTheDevice() {
    DeviceSlice<int[]> data = ints(0);
    Gate before = Gate.on(first);
    set(first, 7, data);
    CompletableFuture<int[]> result = first.whenFinished().thenApply(done -> data.toArray());
    Gate after = Gate.on(first);
    Gate.pause();
    assertThat(result).isNotDone();
    before.open();

    assertThat(result.join()).containsExactly(7);
    after.open();
    first.whenFinished().thenRun(first::synchronize).join();
  }

  @Test
  void aFutureIsTheWaitThatGetsTheFault() {
    poke(first, 9, ints(0));
    CompletableFuture<Void> faulted = first.whenFinished();
    CompletableFuture<Void> later = first.whenFinished();
    first.synchronize();

    assertThatThrownBy(faulted::join).hasCauseInstanceOf(KernelFaultException.class);
    assertThat(later.join()).isNull();
  }

  @Test
  void closingAStreamLetsItsFuturesComplete() {
    Gate gate = Gate.on(first);
    CompletableFuture<Void> done = first.whenFinished();
    CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS).execute(gate::open);
    first.close();

    assertThat(done.join()).isNull();
    assertThatIllegalStateException()
        .isThrownBy(first::whenFinished)
        .withMessageContaining("is closed");
  }

  @Test
  void everyUseOfADeviceInAHostFunctionIsRefused() {
    DeviceSlice<int[]> data = ints(0);
    CudaEvent event = own(device.createEvent());
    event.record(first);
    CudaGraph graph = own(second.capture(() -> set(second, 1, data)));
    List<Runnable> uses =
        List.of(
            data::toArray,
            () -> set(second, 1, data),
            () -> device.allocate(int[].class, 1),
            () -> device.allocatePinned(int[].class, 1),
            device::createStream,
            device::createEvent,
            device::freeMemory,
            device::createMemoryPool,
            device.memoryPool()::usage,
            event::isFinished,
            event::synchronize,
            event::record,
            second::isFinished,
            second::whenFinished,
            second::priority,
            second::close,
            () -> second.capture(() -> {}),
            () -> graph.launch(second),
            () -> data.closeAsync(second));
    for (Runnable use : uses) {
      first.launchHostFn(HostFn.of(use));
      assertThatThrownBy(first::synchronize)
          .cause()
          .hasMessageContaining("host function may not use a device");
    }
  }

  @Test
  void aHostFunctionMayCloseSlicesAndGraphs() {
    MemoryPool pool = own(device.createMemoryPool());
    DeviceSlice<int[]> data = pool.allocate(int[].class, 1024);
    CudaGraph graph = first.capture(() -> set(first, 1, data));
    graph.launch(first);
    first.launchHostFn(
        HostFn.of(
            () -> {
              data.close();
              graph.close();
            }));
    first.synchronize();

    Eventually.holds(() -> assertThat(pool.usage().used()).isZero());
  }

  @Test
  void aFutureThatWasGivenUpLeavesTheFaultToTheNextWait() {
    DeviceSlice<int[]> data = ints(0);
    set(first, 0, data);
    Gate gate = Gate.on(first);
    poke(first, 9, data);
    first.whenFinished().cancel(false);
    gate.open();

    assertThatThrownBy(first::synchronize).isInstanceOf(KernelFaultException.class);
  }

  @Test
  void aCallbackHidesNeitherAFaultNorItsOwnException() {
    poke(first, 9, ints(0));
    first.addCallback(
        (stream, failure) -> {
          throw new ArithmeticException();
        });

    Throwable thrown = catchThrowable(first::close);
    assertThat(thrown).isInstanceOf(KernelFaultException.class);
    assertThat(thrown.getSuppressed()[0]).hasCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void aHostFunctionReadsWhatHasOverwrittenASpoil() {
    HostSlice<int[]> result = own(device.allocatePinned(int[].class, 1));
    poke(first, 9, result);
    assertThatThrownBy(first::synchronize).isInstanceOf(KernelFaultException.class);
    AtomicInteger seen = new AtomicInteger();
    Gate gate = Gate.on(first);
    result.fillAsync(6, first);
    first.launchHostFn(HostFn.of(() -> seen.set(result.buffer().getInt())));
    gate.open();
    first.synchronize();

    assertThat(seen).hasValue(6);
  }

  @Test
  void oneHostFunctionsInterruptDoesNotReachTheNext() {

    Gate gate = Gate.on(first);
    first.launchHostFn(HostFn.of(() -> Thread.currentThread().interrupt()));
    first.launchHostFn(HostFn.of(() -> assertThat(Thread.interrupted()).isFalse()));
    gate.open();
    assertThatCode(first::synchronize).doesNotThrowAnyException();
  }
}
