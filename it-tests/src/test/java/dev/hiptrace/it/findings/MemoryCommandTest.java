package dev.hiptrace.it.findings;

import static dev.hiptrace.it.findings.Workbench.MIB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.it.programs.Hip;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The holders and the gate, on a JVM that is attached to, runs out of memory, and is killed. */
class MemoryCommandTest {
  @TempDir Path folder;

  static final class Server {
    public static void main(String[] args) throws IOException {
      Hip.create("hipMalloc", 64 * MIB);
      System.out.println("started");
      System.in.read();
      for (int i = 0; i < 3; i++) {
        Hip.create("hipMalloc", 2 * MIB); // cache
      }
      Hip.create("hipEventCreate"); // event
      long scratch = Hip.create("hipMalloc", 32 * MIB); // scratch
      Hip.status("hipMalloc", Arena.global().allocate(Long.BYTES).address(), Long.MAX_VALUE / 2);
      Hip.call("hipFree", scratch);
      Hiptrace.flush();
      System.out.println("served");
      System.in.readAllBytes();
    }
  }

  private JsonNode memory(String moment) throws IOException {
    String json =
        Build.hiptrace("memory", "--at", moment, "--format", "json", folder).succeeded().stdout();
    return new ObjectMapper().readTree(json).at("/processes/0");
  }

  private int gate(String rules) {
    return Build.hiptrace("findings", "--fail-on", rules, folder).exitCode();
  }

  private static Tuple holder(String mark, long count, long bytes) {
    return tuple(
        Server.class.getName() + ".main:" + Build.lineOf(Server.class, mark), count, bytes);
  }

  private static void assertHolders(JsonNode process, Tuple... holders) {
    assertThat(process.get("holders"))
        .extracting(
            one -> one.get("caller").asText(),
            one -> one.get("count").asLong(),
            one -> one.get("bytes").asLong())
        .containsExactly(holders);
  }

  @Test
  void namesTheHoldersWhileItRunsAndOnceItIsDead() throws Exception {
    Tuple cache = holder("// cache", 3, 6 * MIB);
    Tuple event = holder("// event", 1, 0);
    try (Running server =
        App.of(folder, Server.class).untraced().flags("-XX:+EnableDynamicAgentLoading").start()) {
      server.awaitOutput("started");
      Build.hiptrace("attach", server.pid(), "start", "stacks=all", "out=" + folder).succeeded();
      server.send("");
      server.awaitOutput("served");

      JsonNode now = memory("end");
      assertHolders(now, cache, event);
      assertThat(now.get("when").asText()).startsWith("Now");
      assertThat(now.get("complete").asBoolean()).as("the first buffer was not seen").isFalse();
      assertThat(gate("out-of-memory")).isOne();
      assertThat(gate("failed-call,growing-memory")).as("the gap was meant").isZero();
      assertThat(gate("leaked-buffer")).as("it has not exited").isEqualTo(3);
      assertThat(gate("idle-safepoint")).as("it has no flight recorder").isEqualTo(3);

      ProcessHandle process = ProcessHandle.of(server.pid()).orElseThrow();
      process.destroyForcibly();
      process.onExit().join();
    }
    JsonNode atFailure = memory("failure");
    assertThat(atFailure.get("state").asText()).isEqualTo("died");
    assertHolders(atFailure, holder("// scratch", 1, 32 * MIB), cache, event);
  }
}
