package dev.hiptrace.it.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Running;
import dev.hiptrace.trace.Lost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Disks that fill up, folders that go away, and folders that cannot hold a library. */
class DiskTest {
  private static final int BEFORE = 1000;

  @TempDir Path folder;

  /** Makes some calls, lets the test change the disk, and makes more. Its exit code is its own. */
  static final class TwoHalves {
    static final int EXIT_CODE = 5;

    public static void main(String[] arguments) throws IOException {
      int calls = Integer.parseInt(arguments[0]);
      for (int serial = 0; serial < calls; serial++) {
        if (serial == BEFORE) {
          if (arguments[1].equals("flush")) {
            Hiptrace.flush();
          }
          System.out.println("half");
          var _ = System.in.read();
        }
        Census.call(serial);
        if (serial >= BEFORE && arguments[1].equals("new names")) {
          Hiptrace.mark("mark " + serial);
        }
      }
      System.out.println("done");
      System.exit(EXIT_CODE);
    }
  }

  private static void assertUnharmed(Output output) {
    assertThat(output.exitCode()).as(output.toString()).isEqualTo(TwoHalves.EXIT_CODE);
    assertThat(output.stdout()).isEqualTo("half\ndone\n");
    assertThat(output.stderr().lines()).isEqualTo(output.agentLines());
  }

  private static void assertStoppedOnce(Output output, String reason) {
    assertUnharmed(output);
    assertThat(output.agentLines()).hasSize(2);
    assertThat(output.agentLines().getLast()).containsPattern(reason).endsWith("Tracing is off.");
  }

  private Mounts smallDisk(int megabytes) throws IOException {
    return new Mounts(
        "mount -t tmpfs -o size=" + megabytes + "m none \"$1\"", Files.createDirectory(out()));
  }

  private Path out() {
    return folder.resolve("hiptrace-out");
  }

  private static void fillUp(Path disk) {
    assertThat(Output.of("cp", "/dev/zero", disk.resolve("filler")).exitCode()).isNotZero();
    assertThat(disk.toFile().getUsableSpace()).isZero();
  }

  private static void assertReadableUpToTheFailure(Path out) throws IOException {
    Census census = new Census(out);
    assertThat(census.losses).containsOnlyKeys(Lost.Cause.CUT_SHORT);
    assertThat(census.counted).isGreaterThanOrEqualTo(BEFORE);
    assertThat(census.withoutPath).isZero();
    assertThat(census.byThread.get("main").first).isZero();
    assertThat(census.byThread.get("main").hasNoHoles()).isTrue();
  }

  @Test
  void aTraceThatFillsItsDiskStopsAndStaysReadable() throws IOException {
    try (Mounts disk = smallDisk(8)) {
      Output output =
          App.of(folder, TwoHalves.class, 1_500_000, "flush")
              .options("overflow=wait,bufferSize=1m")
              .through(disk.enter(folder))
              .run();

      assertStoppedOnce(output, "its disk is full");
      assertReadableUpToTheFailure(disk.view(out()));
      assertThat(new Census(disk.view(out())).notices)
          .anyMatch(text -> text.contains("its disk is full"));
    }
  }

  /** In turn, the first to meet the full disk is the first queue, a later append, a definition. */
  @ParameterizedTest
  @ValueSource(strings = {"no flush", "flush", "new names"})
  void aDiskThatSomeoneElseFillsStopsTracingAndNothingMore(String mode) throws IOException {
    try (Mounts disk = smallDisk(8);
        Running running =
            App.of(folder, TwoHalves.class, 200_000, mode).through(disk.enter(folder)).start()) {
      running.awaitOutput("half");
      fillUp(disk.view(out()));

      assertStoppedOnce(running.await(), "its disk is full|No space left on device");
      assertReadableUpToTheFailure(disk.view(out()));
    }
  }

  @Test
  void aDiskThatIsFullFromTheStartLeavesTracingOff() throws IOException {
    try (Mounts disk = smallDisk(1)) {
      fillUp(disk.view(out()));
      Output output =
          App.of(folder, TwoHalves.class, 2000, "flush").through(disk.enter(folder)).run();

      assertUnharmed(output);
      assertThat(output.agentLines())
          .singleElement()
          .asString()
          .contains("no space left", "set out=DIR");
      assertThat(disk.view(out()).toFile().list()).containsExactly("filler");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"no flush", "flush"})
  void aDeletedTraceFolderDoesNoHarm(String mode) {
    try (Running running =
        App.of(folder, TwoHalves.class, 500_000, mode)
            .options("overflow=wait,bufferSize=1m")
            .start()) {
      running.awaitOutput("half");
      // The agent may be adding a file, and a rename cannot race with that.
      Output.of("mv", out(), folder.resolve("gone")).succeeded();
      Output.of("rm", "-r", folder.resolve("gone")).succeeded();

      assertStoppedOnce(running.await(), "it has been deleted");
      assertThat(out()).doesNotExist();
    }
  }

  @Test
  void maxSizeKeepsTheNewestCallsWithTheirNamesAndPaths() throws IOException {
    int calls = 2_000_000;
    Output output =
        App.of(folder, TwoHalves.class, calls, "no flush")
            .options("maxSize=8m,overflow=wait,domains=api,jvmEvents=off,samples=off")
            .run();
    Census census = new Census(out());
    Census.Series kept = census.byThread.get("main");

    assertUnharmed(output);
    assertThat(census.losses).containsOnlyKeys(Lost.Cause.AGED_OUT);
    assertThat(kept.first).isPositive().isEqualTo(census.lost(Lost.Cause.AGED_OUT));
    assertThat(kept.last).isEqualTo(calls - 1);
    assertThat(kept.hasNoHoles()).isTrue();
    assertThat(census.withoutPath).isZero();
    try (Stream<Path> files = Files.walk(out())) {
      assertThat(files.mapToLong(file -> file.toFile().length()).sum()).isLessThan(8 << 20);
    }
  }

  private Output runWithNoexec(Path... folders) throws IOException {
    for (Path each : folders) {
      Files.createDirectories(each);
    }
    try (Mounts mounts =
        new Mounts("for f; do mount -t tmpfs -o noexec none \"$f\"; done", folders)) {
      Output output =
          App.of(folder, TwoHalves.class, 2000, "flush")
              .flags("-Djava.io.tmpdir=" + folders[0])
              .through(mounts.enter(folder))
              .run();
      assertUnharmed(output);
      assertThat(mounts.view(folders[0])).isEmptyDirectory();
      return output;
    }
  }

  @Test
  void noexecTemporaryFoldersDoNoHarm() throws IOException {
    Output output = runWithNoexec(folder.resolve("tmp"), Path.of("/dev/shm"));

    assertThat(output.agentLines()).hasSize(1);
    assertThat(new Census(out()).counted).isEqualTo(2000);
    assertThat(out().toFile().list()).hasSize(1);
  }

  @Test
  void ifEveryFolderIsNoexecTheMessageNamesTheFix() throws IOException {
    Output output = runWithNoexec(folder.resolve("tmp"), Path.of("/dev/shm"), out());

    assertThat(output.agentLines())
        .singleElement()
        .asString()
        .contains("set -Djava.io.tmpdir to a writable folder that is not mounted noexec");
  }
}
