package dev.hiptrace.it.containers;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.model.HostConfig;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Needs;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.output.OutputFrame;
import org.testcontainers.containers.wait.strategy.Wait;

@Timeout(300)
class ContainerTest {
  private static final int ITERATIONS = 5;
  private static final int ENDLESS = 999_999_999;
  private static final int DEVICES = 2;

  @TempDir static Path scratch;
  private static Image image;

  @TempDir Path out;

  private static DockerClient docker() {
    return DockerClientFactory.instance().client();
  }

  /** The tests use only an engine that they are pointed at, and it must share this file system. */
  private static boolean hasEngine() {
    String host = System.getenv().getOrDefault("DOCKER_HOST", "");
    if (!host.startsWith("unix://")) {
      return false;
    }
    try (var _ =
        SocketChannel.open(UnixDomainSocketAddress.of(host.substring("unix://".length())))) {
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @AfterAll
  static void removeImage() {
    if (image != null) {
      docker().removeImageCmd(image.name).withForce(true).exec();
    }
  }

  /** The host must be able to read the trace, so only root can choose a stranger. */
  private static int user() throws IOException {
    int own = (Integer) Files.getAttribute(scratch, "unix:uid");
    return own == 0 ? 12345 : own;
  }

  /** Returns once the agent has opened its trace. No container runs as root. */
  private GenericContainer<?> start(int iterations, Consumer<HostConfig> limits)
      throws IOException {
    Needs.require(hasEngine(), "a Docker engine, with DOCKER_HOST=unix://ITS-SOCKET");
    image = image != null ? image : new Image(scratch);
    int user = user();
    Files.setAttribute(out, "unix:uid", user);
    GenericContainer<?> container = image.container(out, iterations);
    container.withCreateContainerCmdModifier(
        command ->
            limits.accept(command.withUser("" + user).withHostName("worker").getHostConfig()));
    container.waitingFor(Wait.forLogMessage("hiptrace: tracing to .*\\n", 1));
    container.start();
    return container;
  }

  private static int exitCode(GenericContainer<?> container) {
    return docker().waitContainerCmd(container.getContainerId()).start().awaitStatusCode();
  }

  private static void assertPasses(GenericContainer<?> container, int iterations) {
    assertThat(exitCode(container)).as(container.getLogs()).isZero();
    assertThat(container.getLogs(OutputFrame.OutputType.STDOUT))
        .isEqualTo("PASSED: " + DEVICES * iterations + " transposes\n");
    assertThat(container.getLogs(OutputFrame.OutputType.STDERR).lines())
        .as("the JVM's line on the variable, and the agent's")
        .hasSize(2);
  }

  private Recorded recorded() {
    return Recorded.of(null, out);
  }

  private void assertTracedWhole(int iterations) {
    Recorded recorded = recorded();
    assertThat(recorded.trace().state()).isEqualTo(Trace.State.FINISHED);
    assertThat(recorded.losses()).isEmpty();
    assertThat(recorded.kernels())
        .hasSize(DEVICES * iterations)
        .allMatch(kernel -> kernel.path().orElseThrow().toString().contains("Transpose.iteration"));
  }

  private void awaitKernelsWhileItRuns() throws InterruptedException {
    Recorded soFar = recorded();
    for (; soFar.kernels().isEmpty(); soFar = recorded()) {
      assertThat(soFar.trace().state()).isEqualTo(Trace.State.RUNNING);
      Thread.sleep(100);
    }
  }

  @Test
  void aUserWhoIsNotRootGetsATraceOfTheirOwn() throws IOException {
    try (var container = start(ITERATIONS, _ -> {})) {
      assertPasses(container, ITERATIONS);
    }
    assertTracedWhole(ITERATIONS);
    assertThat(Files.getAttribute(recorded().trace().folder(), "unix:uid")).isEqualTo(user());
  }

  @Test
  void aReadOnlyRootNeedsOnlyTheOutFolder() throws IOException {
    try (var container = start(ITERATIONS, host -> host.withReadonlyRootfs(true))) {
      assertPasses(container, ITERATIONS);
    }
    assertTracedWhole(ITERATIONS);
    assertThat(out.toFile().list()).hasSize(1);
  }

  @Test
  void theAgentFitsUnderAMemoryLimit() throws IOException {
    long limitBytes = 256 << 20;
    try (var container =
        start(100, host -> host.withMemory(limitBytes).withMemorySwap(limitBytes))) {
      // An engine that cannot apply a limit leaves it out.
      Needs.require(
          container.getContainerInfo().getHostConfig().getMemory() == limitBytes,
          "an engine that can limit memory");
      assertPasses(container, 100);
    }
    assertTracedWhole(100);
  }

  @Test
  void aStoppedContainerLeavesAFinishedTrace() throws Exception {
    try (var container = start(ENDLESS, _ -> {})) {
      awaitKernelsWhileItRuns();
      docker().stopContainerCmd(container.getContainerId()).withTimeout(60).exec();
      assertThat(exitCode(container)).as(container.getLogs()).isEqualTo(143);
    }
    assertThat(recorded().trace().state()).isEqualTo(Trace.State.FINISHED);
    assertThat(recorded().losses()).isEmpty();
  }

  @Test
  void aKilledContainerLeavesATraceThatSaysSo() throws Exception {
    try (var container = start(ENDLESS, _ -> {})) {
      awaitKernelsWhileItRuns();
      docker().killContainerCmd(container.getContainerId()).exec();
      assertThat(exitCode(container)).isEqualTo(137);
    }
    assertThat(recorded().losses()).isEmpty();
    assertThat(Build.hiptrace("summary", out).succeeded().stdout())
        .contains("The process died", "matrixTranspose");
  }

  @Test
  void twoContainersWithOneHostNameAndOnePidAreReadAsOneJob() throws IOException {
    try (var first = start(40, _ -> {});
        var second = start(7, _ -> {})) {
      assertPasses(first, 40);
      assertPasses(second, 7);
    }
    assertThat(Trace.find(out)).extracting(Trace::pid).containsExactly(1L, 1L);
    String summary = Build.hiptrace("summary", out).succeeded().stdout();
    assertThat(summary.lines())
        .filteredOn(line -> line.matches("Process .* on worker: finished.*"))
        .hasSize(2)
        .doesNotHaveDuplicates();
    assertThat(summary).containsPattern("\\b" + DEVICES * (40 + 7) + "\\b.*matrixTranspose");
  }
}
