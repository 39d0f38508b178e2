package dev.hiptrace.it.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.trace.Lost;
import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An application that runs out of something for a while, and recovers. */
class ShortageTest {
  private static final int CALLS = 200_000;

  @TempDir Path folder;

  static final class RunsOut {
    private static Object[] hoard;

    public static void main(String[] arguments) throws Exception {
      Census.call(0);
      if (arguments[1].equals("warm")) {
        Hiptrace.flush();
      }
      boolean ofHeap = arguments[0].equals("heap");
      // Links what the wait below needs.
      Thread.sleep(1);
      if (ofHeap) {
        useUpTheHeap();
      } else {
        useUpFiles();
      }
      int serial = 1;
      for (; !ofHeap && serial < CALLS / 2; serial++) {
        Census.call(serial);
      }
      // Long enough for the drain to make its first queue.
      Thread.sleep(2000);
      for (; !ofHeap && hoard != null; hoard = (Object[]) hoard[0]) {
        ((Closeable) hoard[1]).close();
      }
      hoard = null;
      for (; serial < CALLS; serial++) {
        Census.call(serial);
      }
      System.out.println("done");
    }

    private static void useUpTheHeap() {
      for (int length = 1 << 16; length > 0; ) {
        try {
          Object[] more = new Object[length];
          more[0] = hoard;
          hoard = more;
        } catch (OutOfMemoryError full) {
          length /= 16;
        }
      }
    }

    private static void useUpFiles() {
      try {
        while (true) {
          hoard = new Object[] {hoard, new FileInputStream("/dev/null")};
        }
      } catch (IOException tooMany) {
        // As intended.
      }
    }
  }

  private Output run(String ofWhat, String drain) {
    Output output =
        App.of(folder, RunsOut.class, ofWhat, drain)
            .flags("-Xmx16m", "-XX:+UseSerialGC")
            .through("sh", "-c", "ulimit -n 256; exec \"$@\"", "sh")
            .run()
            .succeeded();
    assertThat(output.stdout()).isEqualTo("done\n");
    // The JDK complains, for any agent, of a class that is loaded while the heap is full.
    assertThat(output.stderr().lines().filter(line -> !line.startsWith("*** java.lang.instrument")))
        .isEqualTo(output.agentLines());
    return output;
  }

  @ParameterizedTest
  @ValueSource(strings = {"heap", "files"})
  void aRunningDrainOutlastsAShortage(String ofWhat) throws IOException {
    assertThat(run(ofWhat, "warm").agentLines()).hasSize(1);
    Census census = new Census(folder.resolve("hiptrace-out"));

    assertThat(census.losses).isEmpty();
    assertThat(census.counted).isEqualTo(CALLS);
    assertThat(census.trace.approximateRecords()).isGreaterThanOrEqualTo(CALLS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"heap", "files"})
  void aShortageAsTheDrainStartsAtWorstStopsTracing(String ofWhat) throws IOException {
    List<String> lines = run(ofWhat, "cold").agentLines();
    Census census = new Census(folder.resolve("hiptrace-out"));

    if (census.losses.isEmpty()) {
      assertThat(census.counted).isEqualTo(CALLS);
    } else {
      assertThat(census.losses).containsOnlyKeys(Lost.Cause.CUT_SHORT);
      assertThat(lines).hasSize(2).last().asString().endsWith("Tracing is off.");
    }
  }
}
