package dev.hiptrace.it.cuda;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.ThreadRecord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Starts programs on this machine's NVIDIA GPU, in the environment that {@code gpu-run} sets. */
final class GpuHost {
  private GpuHost() {}

  /** The options are the agent's, or null for no agent. */
  static ProcessBuilder java(Path folder, String options, Class<?> main, Object... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Build.JDK.resolve("bin/java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.add(
        options == null
            ? "-XX:+EnableDynamicAgentLoading"
            : "-javaagent:" + Build.AGENT + "=" + options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    return new ProcessBuilder(command).directory(folder.toFile());
  }

  static Recorded trace(ProcessBuilder program) {
    Output output = new Running(program).await().succeeded();
    return Recorded.of(output, program.directory().toPath().resolve("hiptrace-out"));
  }

  /** Traces a program, which must lose nothing, and each of whose ops must have its call's path. */
  static Recorded traceFully(Path folder, String options, Class<?> main, Object... arguments) {
    return traceFully(java(folder, options, main, arguments));
  }

  static Recorded traceFully(ProcessBuilder program) {
    Recorded run = trace(program);
    assertThat(run.output().agentLines())
        .containsExactly("hiptrace: tracing to " + run.trace().folder());
    assertThat(run.losses()).isEmpty();
    assertThat(run.notices()).noneMatch(text -> text.contains("CU"));
    Map<Long, ApiCall> calls =
        run.calls().stream().collect(toMap(ApiCall::correlationId, call -> call));
    for (GpuOp op : run.all(GpuOp.class)) {
      ApiCall call = calls.get(op.correlationId().orElseThrow());
      assertThat(op.path()).isPresent().isEqualTo(call.path());
      assertThat(op.device()).isPresent().isEqualTo(call.device());
      assertThat(op.endNs()).isBetween(call.beginNs(), run.trace().endNs());
    }
    return run;
  }

  /** The innermost method of a class on a record's path. */
  static String methodIn(Class<?> owner, ThreadRecord record) {
    return Recorded.frames(record).reversed().stream()
        .filter(frame -> frame.className().equals(owner.getName()))
        .map(Frame::methodName)
        .findFirst()
        .orElse("(none)");
  }

  static List<Long> grids(Recorded run) {
    return run.kernels().stream().map(kernel -> kernel.grid().orElseThrow().x()).sorted().toList();
  }

  static <T> Map<String, Long> count(List<T> records, Function<T, String> key) {
    return records.stream().collect(groupingBy(key, TreeMap::new, counting()));
  }
}
