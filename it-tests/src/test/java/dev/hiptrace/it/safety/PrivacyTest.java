package dev.hiptrace.it.safety;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Needs;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.it.programs.Hip;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.matcher.ElementMatchers;
import net.openhft.chronicle.queue.ChronicleQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class PrivacyTest {
  private static final String SECRET = "s3cr3t-";

  @TempDir Path folder;

  static final class HandlesSecrets {
    public static void main(String[] arguments) {
      MemorySegment contents = Arena.global().allocateFrom(SECRET + "buffer");
      long buffer = Hip.create("hipMalloc", contents.byteSize());
      Hip.call("hipMemcpy", buffer, contents.address(), contents.byteSize(), Hip.HOST_TO_DEVICE);
      Hiptrace.mark("public mark");
      Hiptrace.flush();
      // Keeps the rings.
      Runtime.getRuntime().halt(0);
    }
  }

  private List<Path> traceAndItsFiles() throws IOException {
    try (Stream<Path> all =
        Files.walk(Trace.find(folder.resolve("hiptrace-out")).getFirst().folder())) {
      return all.toList();
    }
  }

  @Test
  void noVariablePropertyArgumentOrBufferIsRecorded() throws IOException {
    App.of(folder, HandlesSecrets.class, SECRET + "argument")
        .env("TOKEN", SECRET + "variable")
        .flags("-Dpassword=" + SECRET + "property", "-Duser.name=" + SECRET + "user")
        .run()
        .succeeded();
    StringBuilder bytes = new StringBuilder();
    for (Path file : traceAndItsFiles()) {
      bytes.append(Files.isRegularFile(file) ? Files.readString(file, ISO_8859_1) : "");
    }

    assertThat(bytes.indexOf("public mark")).isPositive();
    assertThat(bytes.indexOf(SECRET)).isNegative();
  }

  @Test
  void aTraceIsItsOwnersAloneWhateverTheUmask() throws IOException {
    App.of(folder, HandlesSecrets.class)
        .through("sh", "-c", "umask 0; exec \"$@\"", "sh")
        .run()
        .succeeded();

    assertThat(traceAndItsFiles()).hasSize(7);
    for (Path path : traceAndItsFiles()) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
          .as(path.toString())
          .isEqualTo(Files.isDirectory(path) ? "rwx------" : "rw-------");
    }
  }

  @Test
  void theProbeIsUnpackedIntoAPrivateFolderThatIsThenDeleted() throws IOException {
    Needs.strace();
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    Path log = folder.resolve("strace.log");
    App.of(folder, HandlesSecrets.class)
        .flags("-Djava.io.tmpdir=" + temporary)
        .through("strace", "-f", "--seccomp-bpf", "-e", "trace=/^mkdir", "-o", log.toString())
        .run()
        .succeeded();

    assertThat(Files.readAllLines(log))
        .filteredOn(line -> line.contains(temporary + "/"))
        .singleElement()
        .asString()
        .contains(", 0700");
    assertThat(temporary).isEmptyDirectory();
  }

  static final class PrintsCaughtSignals {
    public static void main(String[] arguments) throws IOException {
      Hip.call("hipInit", 0);
      Hiptrace.flush();
      Files.readAllLines(Path.of("/proc/self/status")).stream()
          .filter(line -> line.matches("Sig(Cgt|Ign):.*"))
          .forEach(System.out::println);
    }
  }

  @Test
  void theAgentInstallsNoSignalHandler() {
    // Under -Xrs the JVM leaves the signals alone that Java code could take.
    App app = App.of(folder, PrintsCaughtSignals.class).flags("-Xrs");
    String traced = app.trace().output().stdout();

    assertThat(traced).contains("SigCgt").isEqualTo(app.untraced().run().succeeded().stdout());
  }

  /** Uses other releases of the agent's libraries, before and after the agent uses its own. */
  static final class HasItsOwnLibraries {
    public static void main(String[] arguments) throws Exception {
      useThem("before");
      Hip.call("hipInit", 0);
      Hiptrace.flush();
      useThem("after");
      System.clearProperty("jnidispatch.path"); // A temporary file of Chronicle's.
      new TreeMap<>(System.getProperties())
          .forEach((name, value) -> System.out.println(name + "=" + value));
    }

    private static void useThem(String text) throws Exception {
      try (ChronicleQueue queue = ChronicleQueue.single(text)) {
        queue.createAppender().writeText(text);
        LoggerFactory.getLogger("application")
            .info("from the queue: {}", queue.createTailer().readText());
      }
      System.out.println(
          new ByteBuddy()
              .subclass(Object.class)
              .method(ElementMatchers.isToString())
              .intercept(FixedValue.value("from a made class: " + text))
              .make()
              .load(HasItsOwnLibraries.class.getClassLoader())
              .getLoaded()
              .getConstructor()
              .newInstance());
      for (Class<?> type : List.of(ChronicleQueue.class, ByteBuddy.class, LoggerFactory.class)) {
        System.out.println(type.getProtectionDomain().getCodeSource().getLocation());
      }
    }
  }

  private App withItsOwnLibraries(String name) throws IOException {
    Path own = Files.createDirectory(folder.resolve("run"));
    App app = App.of(own, HasItsOwnLibraries.class);
    for (String opened :
        List.of(
            "java.lang",
            "java.lang.reflect",
            "java.io",
            "sun.nio.ch",
            "jdk.internal.misc",
            "jdk.internal.ref")) {
      app.flags("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
    }
    return app.options("out=" + folder.resolve(name))
        .flags(
            "-Dchronicle.disk.monitor.disable=true",
            "-Dchronicle.announcer.disable=true",
            "-Dorg.slf4j.simpleLogger.log.net.openhft=error");
  }

  @Test
  void anApplicationWithItsOwnChronicleByteBuddyAndSlf4jSeesNoChange() throws IOException {
    Output plain = withItsOwnLibraries("unused").untraced().run().succeeded();
    Files.move(folder.resolve("run"), folder.resolve("first run"));
    Output traced = withItsOwnLibraries("out").run().succeeded();

    assertThat(plain.stdout())
        .contains(
            "from a made class: after", "chronicle-queue-5.", "byte-buddy-1.15", "slf4j-api-1.7");
    assertThat(traced.stdout()).isEqualTo(plain.stdout());
    assertThat(
            traced
                .stderr()
                .lines()
                .filter(line -> !line.startsWith("hiptrace: tracing to"))
                .map(PrivacyTest::withoutNumbers))
        .contains("[main] INFO application - from the queue: after")
        .containsExactlyElementsOf(
            plain.stderr().lines().map(PrivacyTest::withoutNumbers).toList());
    assertThat(Recorded.of(traced, folder.resolve("out")).trace().approximateRecords())
        .isPositive();
  }

  private static String withoutNumbers(String line) {
    return line.replaceAll("\\d+", "");
  }
}
