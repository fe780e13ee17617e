package dev.cudakernel.projects;

import dev.cudakernel.processor.CudaKernelProcessor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;

/** Processors that stand beside ours, or around it. */
public final class OtherProcessors {
  private OtherProcessors() {}

  /** Generates a record, a round after ours has first seen a kernel that takes it. */
  @SupportedAnnotationTypes("*")
  public static final class Generator extends AbstractProcessor {
    private boolean done;

    @Override
    public SourceVersion getSupportedSourceVersion() {
      return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
      if (!done) {
        done = true;
        try (Writer out = processingEnv.getFiler().createSourceFile("Generated").openWriter()) {
          out.write("record Generated(int value) { int twice() { return 2 * value; } }");
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      return false;
    }
  }

  /**
   * Hands ours a proxy for its environment, with a proxy for its filer, as IntelliJ's build does.
   */
  @SupportedAnnotationTypes("*")
  public static final class Wrapper extends AbstractProcessor {
    private final Processor ours = new CudaKernelProcessor();

    private static final class Forwarder implements InvocationHandler {
      private final Object delegateTo;

      Forwarder(Object delegateTo) {
        this.delegateTo = delegateTo;
      }

      @Override
      public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        try {
          Object result = method.invoke(delegateTo, arguments);
          return result instanceof Filer filer ? proxy(Filer.class, filer) : result;
        } catch (InvocationTargetException e) {
          throw e.getCause();
        }
      }
    }

    private static <T> T proxy(Class<T> type, T real) {
      return type.cast(
          Proxy.newProxyInstance(
              Wrapper.class.getClassLoader(), new Class<?>[] {type}, new Forwarder(real)));
    }

    @Override
    public synchronized void init(ProcessingEnvironment environment) {
      super.init(environment);
      ours.init(proxy(ProcessingEnvironment.class, environment));
    }

    @Override
    public SourceVersion getSupportedSourceVersion() {
      return SourceVersion.latestSupported();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
      return ours.process(annotations, round);
    }
  }
}
