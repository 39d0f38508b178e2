package dev.hiptrace.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.Families;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each mistake gets one line, and the application runs on. */
class MisconfigurationTest {
  @TempDir Path folder;

  private String onlyLine(App app) {
    Output output = app.run().succeeded();
    assertThat(output.stdout().lines()).hasSize(1);
    assertThat(output.stderr().lines()).hasSize(1);
    assertThat(folder.resolve("hiptrace-out")).doesNotExist();
    return output.stderr().strip();
  }

  @Test
  void aMisspeltOptionGetsTheNearestValidOne() {
    assertThat(onlyLine(App.of(folder, Families.class).options("stakcs=all")))
        .isEqualTo("hiptrace: unknown option 'stakcs'; the nearest is stacks=. Tracing is off.");
  }

  @Test
  void aFolderThatCannotBeWrittenIsNamed() throws IOException {
    Files.createFile(folder.resolve("file"));

    assertThat(onlyLine(App.of(folder, Families.class).options("out=file/traces")))
        .isEqualTo(
            "hiptrace: cannot write "
                + folder
                + "/file/traces (not a directory); set out=DIR. Tracing is off.");
  }

  /** The real runtime, with the number that it reports changed. */
  @Test
  void anUnknownReleaseOfHipIsLeftAlone() throws IOException {
    String library =
        Files.readString(Build.hipFolder("6.3.3").resolve("libamdhip64.so"), ISO_8859_1);
    assertThat(library).contains(asBytes(60342134));
    Path changed =
        Files.writeString(
            folder.resolve("libfuture.so"),
            library.replace(asBytes(60342134), asBytes(90100000)),
            ISO_8859_1);

    Recorded run = App.of(folder, Families.class).flags("-Dhip.library=" + changed).trace();

    assertThat(run.output().agentLines())
        .hasSize(2)
        .last()
        .asString()
        .contains("HIP 9.1.0", "not traced");
    assertThat(run.calls()).isEmpty();
    assertThat(run.losses()).containsExactly("CUT_SHORT");
    assertThat(run.trace().runtimes().getFirst()).containsEntry("library", changed.toString());
  }

  private static String asBytes(int number) {
    byte[] bytes = new byte[Integer.BYTES];
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(number);
    return new String(bytes, ISO_8859_1);
  }

  @Test
  void pcSamplingOnAmdSaysThatItIsNotSupported() {
    Recorded run = App.of(folder, Families.class).options("pcSampling=on").trace();

    assertThat(run.output().agentLines()).last().asString().contains("not supported on AMD");
    assertThat(run.kernels()).hasSize(2);
  }

  @Test
  void anAgentThatIsGivenTwiceTracesOnce() {
    Recorded run = App.of(folder, Families.class).flags("-javaagent:" + Build.AGENT).trace();

    assertThat(run.output().agentLines()).first().asString().contains("loaded twice");
    assertThat(run.kernels()).hasSize(2);
  }
}
