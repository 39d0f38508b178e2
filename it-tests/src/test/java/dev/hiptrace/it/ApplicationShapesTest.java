package dev.hiptrace.it;

import static dev.hiptrace.it.harness.Recorded.encloses;
import static dev.hiptrace.it.harness.Recorded.frames;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.Isolated;
import dev.hiptrace.it.programs.VirtualThreads;
import dev.hiptrace.it.styles.TwoCallers;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.TimedRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Attribution in the shapes that real applications have. */
class ApplicationShapesTest {
  private static final String ONE_CLASS =
      """
      import java.lang.foreign.*;
      import java.lang.invoke.MethodHandle;
      public class Solo {
        static final MethodHandle SET_DEVICE = Linker.nativeLinker().downcallHandle(
            SymbolLookup.libraryLookup("libamdhip64.so.6", Arena.global()).find("hipSetDevice").get(),
            FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));
        public static void main(String[] arguments) throws Throwable {
          größe𝒳();
          new Solo();
        }
        static void größe𝒳() throws Throwable {
          int first = (int) SET_DEVICE.invokeExact(0);
          int second = (int) SET_DEVICE.invokeExact(1);
        }
        Solo() throws Throwable {
          this(new StringBuilder(Math.random() < 2 ? "a" : "b"), (int) SET_DEVICE.invokeExact(0));
          for (long i = 0; i < 1; i++) { int unused = (int) SET_DEVICE.invokeExact(1); }
        }
        Solo(Object first, int second) {}
        /* more */
      }
      """;

  @TempDir Path folder;

  private static void assertSoloIsAttributed(Recorded run) {
    assertThat(run.calls())
        .extracting(call -> frames(call).getLast().toString().replace("app.", ""))
        .containsExactly("Solo.größe𝒳:12", "Solo.größe𝒳:13", "Solo.<init>:16", "Solo.<init>:17");
  }

  @Test
  void aOneClassProgramUnderTheSourceLauncherGetsScopesAndRanges() throws IOException {
    Path source = Files.writeString(folder.resolve("Solo.java"), ONE_CLASS);

    Recorded run = new App(folder, List.of(source.toString())).trace();

    assertSoloIsAttributed(run);
    TimedRange inner = run.ranges("Solo.größe𝒳").getFirst();
    assertThat(run.calls()).filteredOn(call -> encloses(inner, call)).hasSize(2);
    assertThat(run.ranges("Solo.main")).singleElement().matches(main -> encloses(main, inner));
    assertThat(inner.path().get().toString()).endsWith("Solo.main:8 > Solo.größe𝒳");
  }

  @Test
  void aWrapperThatOnlyChecksItsOneCallGetsNoRange() throws IOException {
    String more =
        """
        static void wrapper() throws Throwable {
          int status = (int) SET_DEVICE.invokeExact(0);
          check(status);
        }
        static void check(int status) throws Throwable {
          if (status != 0) throw new Error("asked again: " + (int) SET_DEVICE.invokeExact(0));
        }
        """;
    Path source =
        Files.writeString(
            folder.resolve("Solo.java"),
            ONE_CLASS.replace("/* more */", more).replace("new Solo();", "wrapper();"));

    Recorded run = new App(folder, List.of(source.toString())).trace();

    assertThat(run.calls()).hasSize(3);
    assertThat(run.all(TimedRange.class))
        .extracting(TimedRange::name)
        .containsExactly("Solo.größe𝒳", "Solo.main");
  }

  @Test
  void aNamedModuleNeedsNoMoreFlags() throws IOException {
    Files.writeString(folder.resolve("module-info.java"), "module app {}");
    Files.writeString(folder.resolve("Solo.java"), "package app; " + ONE_CLASS);
    Output.of(
            Build.JDK.resolve("bin/javac"),
            "-d",
            folder.resolve("app"),
            folder.resolve("module-info.java"),
            folder.resolve("Solo.java"))
        .succeeded();

    Recorded run =
        new App(
                folder,
                List.of(
                    "--enable-native-access=app",
                    "--limit-modules",
                    "app,java.instrument",
                    "-p",
                    "app",
                    "-m",
                    "app/app.Solo"))
            .trace();

    assertSoloIsAttributed(run);
    assertThat(run.ranges("Solo.größe𝒳")).hasSize(1);
    assertThat(run.output().stderr().lines()).hasSize(1);
  }

  @Test
  void aClassThatCannotBeInstrumentedLoadsUnchangedAndTheTraceSaysWhy() throws IOException {
    String huge = "static void huge() throws Throwable {\n" + "größe𝒳();\n".repeat(10_000) + "}";
    Path source =
        Files.writeString(folder.resolve("Solo.java"), ONE_CLASS.replace("/* more */", huge));

    Recorded run = new App(folder, List.of(source.toString())).trace();

    assertSoloIsAttributed(run);
    assertThat(run.all(TimedRange.class)).isEmpty();
    assertThat(run.notices())
        .singleElement()
        .asString()
        .startsWith("Solo is not instrumented: Method too large: Solo.huge");
  }

  @Test
  void virtualThreadsThatParkKeepTheirOwnPathsIdsAndRanges() {
    Recorded run =
        App.of(folder, VirtualThreads.class)
            .plainJvm()
            .flags(
                "-Djdk.virtualThreadScheduler.parallelism=4",
                "-Djdk.virtualThreadScheduler.maxPoolSize=4")
            .trace();

    assertThat(run.losses()).isEmpty();
    assertThat(run.notices()).isEmpty();
    Map<Long, List<GpuOp>> opsById =
        run.kernels().stream().collect(groupingBy(op -> op.externalId().getAsLong()));
    assertThat(opsById).hasSize(VirtualThreads.THREADS);
    opsById.forEach(
        (id, ops) ->
            assertThat(ops)
                .hasSize(2 * VirtualThreads.ROUNDS)
                .allMatch(
                    op ->
                        op.thread().get().equals("request-" + id)
                            && op.ranges().equals(List.of("range-" + id)))
                .allMatch(
                    op -> op.path().get().toString().contains(id % 2 == 0 ? ".even:" : ".odd:")));
    assertThat(run.ownRanges()).hasSize(VirtualThreads.THREADS);
  }

  private static void assertModelIsLearned(Recorded run) {
    Map<Integer, Long> opsByLine =
        run.kernels().stream()
            .flatMap(op -> frames(op).stream().filter(frame -> frame.methodName().equals("step")))
            .collect(groupingBy(Frame::line, counting()));
    long each = Isolated.LOADERS * Isolated.LAUNCHES / 3;
    assertThat(opsByLine)
        .containsOnly(
            entry(Build.lineOf(Isolated.class, "// forward"), each),
            entry(Build.lineOf(Isolated.class, "// backward"), each),
            entry(Build.lineOf(Isolated.class, "// update"), each));
    Frame lambda =
        new Frame(
            Isolated.Job.class.getName(),
            "lambda$run$0",
            Build.lineOf(Isolated.class, "// in a lambda"));
    assertThat(run.kernels().stream().filter(op -> frames(op).contains(lambda)).count())
        .isEqualTo(3 * each);
    assertThat(run.calls().stream().filter(call -> !call.walked()).count())
        .as("calls that scopes have told apart")
        .isPositive();
    assertThat(run.ranges("Isolated$Model.step").size()).isPositive();
    assertThat(run.notices()).isEmpty();
  }

  @Test
  void callersLoadedBeforeTheirBindingInOtherLoadersAreLearned() {
    assertModelIsLearned(App.of(folder, Isolated.class).trace());
  }

  @Test
  void otherAgentsWorkBesideIt() {
    Path agents = Build.ROOT.resolve("it-tests/target/dependency");
    Recorded run =
        App.of(folder, Isolated.class)
            .flags(
                "-javaagent:" + agents.resolve("org.jacoco.agent.jar"),
                "-javaagent:" + agents.resolve("opentelemetry-javaagent.jar"))
            .flags(
                "-Dotel.traces.exporter=none",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none")
            .trace();

    assertModelIsLearned(run);
    assertThat(folder.resolve("jacoco.exec"))
        .content(ISO_8859_1)
        .contains("Isolated$Model")
        .doesNotContain("hiptrace/agent");
  }

  @Test
  void includeAddsRangesAndExcludeTakesThemAway() {
    Recorded run =
        App.of(folder, TwoCallers.class, "Ffm$Generated", 100)
            .options(
                "include=*.TwoCallers.Second,dev.hiptrace.it.styles.TwoCallers$Wrapper::checked,exclude=*First")
            .trace();

    assertThat(run.ranges("TwoCallers$Second.work")).hasSize(20);
    assertThat(run.ranges("TwoCallers$Wrapper.checked")).hasSize(100);
    assertThat(run.ranges("TwoCallers$First.work")).isEmpty();
  }
}
