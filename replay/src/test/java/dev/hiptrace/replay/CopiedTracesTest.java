package dev.hiptrace.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hiptrace.trace.StoredTrace;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job of two JVMs, after what archivers, file managers and interrupted copies do to it. */
class CopiedTracesTest {
  private static final String NAME = "gpu-1-31217-20261225T120000";

  @TempDir Path folder;
  private Path job;
  private Path second;
  private Output original;

  @BeforeEach
  void record() throws IOException {
    job = folder.resolve("job");
    try (Recording app = new Recording(job.resolve("node1/first"))) {
      app.launch("gemm", Recording.MS);
    }
    second = StoredTrace.unpack(1, job.resolve("node2/" + NAME));
    original = summary();
  }

  private Output summary() {
    return Output.ok("summary", "--format", "json", job);
  }

  private static List<Path> below(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.skip(1).toList();
    }
  }

  private static void junk(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "\0\5\26\7Mac OS X".repeat(500));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "._NAME",
        ".NAME.crc",
        ".NAME.Xa3bQ9",
        "NAME._COPYING_",
        "NAME:Zone.Identifier",
        ".DS_Store",
        "Thumbs.db",
        "NAME (1).cq4",
        ".AppleDouble/NAME"
      })
  void whatToolsPutBesideEachFileChangesNothing(String sibling) throws IOException {
    for (Path path : below(job)) {
      // Made anew, since the order in which a folder lists its files may depend on that.
      junk(path.resolveSibling(sibling.replace("NAME", path.getFileName().toString())));
      Files.move(Files.move(path, folder.resolve("aside")), path);
    }

    assertThat(summary()).isEqualTo(original);
  }

  @Test
  void aQueueWithNothingButItsAttributesIsDamage() throws IOException {
    Path queue = second.resolve(StoredTrace.QUEUE);
    Files.move(queue, queue.resolveSibling("._" + queue.getFileName()));

    assertThat(summary().out()).contains("damaged");
  }

  @Test
  void theShadowFoldersOfAZipFromMacOsAreNoTraces() throws IOException {
    for (Path path : below(job)) {
      junk(
          job.resolve("__MACOSX")
              .resolve(job.relativize(path))
              .resolveSibling("._" + path.getFileName()));
    }

    assertThat(summary()).isEqualTo(original);
  }

  @Test
  void aReadOnlyCopyReadsTheSame() throws IOException {
    for (Path path : below(job)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("r-xr-xr-x"));
    }

    assertThat(summary()).isEqualTo(original);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "node2",
        "node2/" + NAME,
        "node2/" + NAME + "/queue-1",
        "node2/" + NAME + "/status"
      })
  void aLinkIsFollowed(String name) throws IOException {
    Files.createSymbolicLink(
        job.resolve(name), Files.move(job.resolve(name), folder.resolve("elsewhere")));

    assertThat(summary()).isEqualTo(original);
  }

  @Test
  void linksThatLoopOrLeadUpAddNothing() throws IOException {
    new Recording(folder.resolve("another-job"), 7).close();
    Files.createSymbolicLink(job.resolve("up"), Path.of(".."));
    Files.createSymbolicLink(job.resolve("latest"), second);
    Files.createSymbolicLink(job.resolve("node1/peer"), Path.of("../node2"));
    Files.createSymbolicLink(job.resolve("node2/peer"), Path.of("../node1"));

    assertThat(summary()).isEqualTo(original);
    assertThat(Trace.find(job)).hasSize(2);
  }

  @Test
  void otherProgramsFilesWithTheSameNamesAreNoTraces() throws IOException {
    junk(job.resolve("packages/status"));
    junk(job.resolve("schema/definitions"));
    junk(job.resolve("mail/queue-1/letter"));

    assertThat(summary()).isEqualTo(original);
  }

  @ParameterizedTest
  @ValueSource(strings = {"status", "definitions", "status definitions"})
  void aJvmThatWasPartlyCopiedIsNamedWhateverItsFolderIsCalled(String missing) throws IOException {
    Path renamed = Files.move(second, job.resolve("renamed"));
    for (String file : missing.split(" ", -1)) {
      Files.delete(renamed.resolve(file));
    }

    assertLeftOut(renamed + " is part of a trace, but lacks the file");
    assertThatThrownBy(() -> Trace.find(job)).hasMessageContainingAll(missing.split(" ", -1));
  }

  @Test
  void aBrokenLinkIsNamed() throws IOException {
    Files.move(second, folder.resolve("elsewhere"));
    Files.createSymbolicLink(second, Path.of("not-mounted"));

    assertLeftOut(second + " is a link that leads nowhere");
    assertThat(Trace.find(job)).hasSize(1);
  }

  @Test
  void aTracesFolderWithNothingInItYetIsNamed() throws IOException {
    Files.move(second, folder.resolve("elsewhere"));
    Files.createDirectory(second);

    assertLeftOut(second + " is named like a trace");
  }

  private void assertLeftOut(String why) {
    Output output = summary();
    assertThat(output.err()).hasLineCount(1).contains("left out: " + why);
    assertThat(output.json().get("processes")).hasSize(1);
    assertThat(output.json().get("caveats").toString()).contains(why);
    assertThat(Output.of("diff", "--fail-over", "10", job.resolve("node1"), job).exitCode())
        .isEqualTo(3);
  }
}
