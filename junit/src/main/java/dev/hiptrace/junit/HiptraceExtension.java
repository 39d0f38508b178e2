package dev.hiptrace.junit;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Gives a test a {@link GpuRecorder}, and tags each test's GPU work so that tests which run at the
 * same time are told apart. The JVM must run under hiptrace's agent.
 *
 * <pre>{@code
 * @ExtendWith(HiptraceExtension.class)
 * class ModelTest {
 *   @Test
 *   void aStepStaysLean(GpuRecorder gpu) {
 *     gpu.capture(() -> model.step()).assertLaunchesAtMost(12).assertNothingLeaked();
 *   }
 * }
 * }</pre>
 */
public final class HiptraceExtension implements ParameterResolver, InvocationInterceptor {
  /** JUnit calls this. */
  public HiptraceExtension() {}

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == GpuRecorder.class;
  }

  @Override
  public GpuRecorder resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return new GpuRecorder();
  }

  @Override
  public <T> T interceptTestClassConstructor(
      Invocation<T> call,
      ReflectiveInvocationContext<Constructor<T>> target,
      ExtensionContext context)
      throws Throwable {
    return tagged(call, context);
  }

  @Override
  public void interceptBeforeAllMethod(
      Invocation<Void> call, ReflectiveInvocationContext<Method> target, ExtensionContext context)
      throws Throwable {
    tagged(call, context);
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> call, ReflectiveInvocationContext<Method> target, ExtensionContext context)
      throws Throwable {
    tagged(call, context);
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> call, ReflectiveInvocationContext<Method> target, ExtensionContext context)
      throws Throwable {
    tagged(call, context);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> call, ReflectiveInvocationContext<Method> target, ExtensionContext context)
      throws Throwable {
    tagged(call, context);
  }

  @Override
  public <T> T interceptTestFactoryMethod(
      Invocation<T> call, ReflectiveInvocationContext<Method> target, ExtensionContext context)
      throws Throwable {
    return tagged(call, context);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<Void> call, DynamicTestInvocationContext target, ExtensionContext context)
      throws Throwable {
    tagged(call, context);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<Void> call, ReflectiveInvocationContext<Method> target, ExtensionContext context)
      throws Throwable {
    tagged(call, context);
  }

  @Override
  public void interceptAfterAllMethod(
      Invocation<Void> call, ReflectiveInvocationContext<Method> target, ExtensionContext context)
      throws Throwable {
    tagged(call, context);
  }

  private static <T> T tagged(Invocation<T> call, ExtensionContext context) throws Throwable {
    String type = context.getTestClass().map(found -> found.getSimpleName() + " ").orElse("");
    try (Turn unused = Turn.open(type + context.getDisplayName())) {
      return call.proceed();
    }
  }
}
