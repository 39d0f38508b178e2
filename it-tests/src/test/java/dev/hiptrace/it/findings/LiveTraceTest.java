package dev.hiptrace.it.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.it.programs.Hip;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on the trace of a JVM that is running, and then killed in a sync. */
class LiveTraceTest {
  @TempDir Path folder;

  static final class Server {
    public static void main(String[] args) throws IOException {
      Workbench gpu = new Workbench();
      long endless = Hip.kernel("spinForever");
      gpu.work(100);
      Hiptrace.flush();
      System.out.println("ready");
      System.in.read();
      Hiptrace.mark("second act");
      Hip.launch(endless, 0);
      Hip.call("hipDeviceSynchronize");
    }
  }

  @Test
  void followShowsNewRecordsAndSummaryWhatWasUnderWay() throws Exception {
    try (Running server = App.of(folder, Server.class).start()) {
      server.awaitOutput("ready");
      assertThat(run("summary")).contains("still running", "sleepMicroseconds");
      assertThat(run("findings")).contains("No findings");

      String hiptrace = Build.DIST.resolve("bin/hiptrace").toString();
      try (Running follower =
          new Running(new ProcessBuilder(hiptrace, "replay", "--follow", folder.toString()))) {
        follower.awaitOutput("kernel sleepMicroseconds");
        server.send("");
        follower.awaitOutput("mark  second act");
        follower.awaitOutput("spinForever");
        // Reading the live trace also gives the thread time to enter its sync.
        assertThat(run("summary")).containsPattern("not yet reported complete.*\n +1 +spinForever");
        ProcessHandle.of(server.pid()).orElseThrow().destroyForcibly();

        Output followed = follower.await().succeeded();
        assertThat(followed.stdout())
            .containsOnlyOnce("second act")
            .contains("hipDeviceSynchronize, and the process died in it");
      }
    }
    assertThat(run("summary"))
        .contains("The process died")
        .containsPattern("in flight.*\n.*hipDeviceSynchronize +main +.*Server.main")
        .containsPattern("never reported completion.*\n +1 +spinForever +main");
    assertThat(run("findings")).contains("No findings", "Leaks cannot be told");
  }

  private String run(String command) {
    return Build.hiptrace(command, folder).succeeded().stdout();
  }
}
