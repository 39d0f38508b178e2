package dev.hiptrace.replay.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The traces from NVIDIA's GPUs that the integration tests keep. */
final class Recordings {
  private static final Path FOLDER = Path.of("../it-tests/src/test/resources/dev/hiptrace/it/cuda");

  private Recordings() {}

  static Trace unpack(String name, Path under) throws IOException, InterruptedException {
    Path into = Files.createDirectory(under.resolve(name));
    String archive = FOLDER.resolve(name + ".tar.gz").toString();
    assertThat(new ProcessBuilder("tar", "-xzf", archive, "-C", "" + into).start().waitFor())
        .isZero();
    return Trace.find(into).getFirst();
  }
}
