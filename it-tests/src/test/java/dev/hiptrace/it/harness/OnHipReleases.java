package dev.hiptrace.it.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsProvider;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Runs a test once for each release of HIP, which the test hands to {@link App#hip}. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "HIP {0}")
@ArgumentsSource(OnHipReleases.Releases.class)
public @interface OnHipReleases {
  /** The oldest release to run. */
  String from() default "6.0.2";

  /** Releases to leave out. A comment on the test says why. */
  String[] except() default {};

  /** Gives JUnit the releases that a test has chosen. */
  final class Releases implements ArgumentsProvider {
    private static final List<String> ALL = List.of("6.0.2", "6.1.0", "6.3.3", "6.4", "7");

    @Override
    public Stream<Arguments> provideArguments(
        ParameterDeclarations parameters, ExtensionContext context) {
      OnHipReleases chosen = context.getRequiredTestMethod().getAnnotation(OnHipReleases.class);
      return ALL.subList(ALL.indexOf(chosen.from()), ALL.size()).stream()
          .filter(release -> !List.of(chosen.except()).contains(release))
          .map(Arguments::of);
    }
  }
}
