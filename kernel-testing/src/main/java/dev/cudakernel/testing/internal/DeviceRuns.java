package dev.cudakernel.testing.internal;

import dev.cudakernel.runtime.Device;
import dev.cudakernel.testing.DeviceTest;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.platform.commons.support.AnnotationSupport;

/** Repeats a {@link DeviceTest} for each device. */
public final class DeviceRuns implements TestTemplateInvocationContextProvider {
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return AnnotationSupport.isAnnotated(context.getTestMethod(), DeviceTest.class);
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    boolean checking =
        AnnotationSupport.findAnnotation(context.getTestMethod(), DeviceTest.class)
            .orElseThrow()
            .checking();
    Stream<Device> devices =
        System.getProperty("cudakernel.device", "").isBlank()
            ? Stream.concat(Stream.of(Device.checkingCpu()), Device.all().stream())
                .filter(device -> checking || device != Device.checkingCpu())
            : Stream.of(
                !checking && Device.getDefault() == Device.checkingCpu()
                    ? Device.cpu()
                    : Device.getDefault());
    AtomicBoolean stalls = new AtomicBoolean();
    return devices.map(device -> new Run(device, stalls));
  }

  /** {@code stalls} is set once the checking device finds that the test could hang another. */
  private record Run(Device device, AtomicBoolean stalls)
      implements TestTemplateInvocationContext, ParameterResolver, ExecutionCondition, TestWatcher {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      return stalls.get()
          ? ConditionEvaluationResult.disabled("It could hang, as the checking device has found.")
          : ConditionEvaluationResult.enabled(null);
    }

    @Override
    public void testFailed(ExtensionContext context, Throwable failure) {
      if (Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
          .anyMatch(Reports.Stall.class::isInstance)) {
        stalls.set(true);
      }
    }

    @Override
    public String getDisplayName(int invocationIndex) {
      return device.toString();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this, new Leaks(), new LeftoverFaults(device));
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Device.class;
    }

    @Override
    public Device resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return device;
    }
  }
}
