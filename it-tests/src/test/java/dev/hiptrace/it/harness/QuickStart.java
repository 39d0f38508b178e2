package dev.hiptrace.it.harness;

import dev.hiptrace.examples.Transpose;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Flags that make a short-lived JVM cheaper. Left alone, it spends most of its CPU time on
 * compiling code that will not run again, and on loading the JDK's classes.
 */
final class QuickStart {
  /** A line of a class list that is about the JDK alone, so that any class path can share it. */
  private static final Pattern OF_THE_JDK =
      Pattern.compile("@lambda-form-invoker .*|(@lambda-proxy )?(java|jdk|sun)/.*");

  private QuickStart() {}

  static List<String> flags(int release) {
    List<String> flags = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1"));
    if (release > 8) {
      flags.add("-XX:CompileThresholdScaling=8");
    }
    if (release == Runtime.version().feature()) {
      // A JVM whose modules are not the archive's would say so on stdout.
      flags.addAll(List.of("-XX:SharedArchiveFile=" + archive(), "-Xlog:cds=off,aot=off"));
    }
    return flags;
  }

  /** The JDK's classes that a traced program loads, for class data sharing. */
  private static synchronized Path archive() {
    Path archive = Build.WORK.resolve("jdk-" + Runtime.version() + ".jsa");
    try {
      if (!Files.exists(archive)) {
        Path scratch = Files.createTempDirectory(Files.createDirectories(Build.WORK), "archive");
        Files.move(dump(scratch), archive, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return archive;
  }

  private static Path dump(Path scratch) throws IOException {
    Path list = scratch.resolve("classes.txt");
    Path archive = scratch.resolve("classes.jsa");
    App.of(scratch, Transpose.class, 1)
        .plainJvm()
        .flags("-XX:DumpLoadedClassList=" + list)
        .run()
        .succeeded();
    Files.write(
        list,
        Files.readAllLines(list).stream()
            .filter(OF_THE_JDK.asMatchPredicate())
            .map(line -> line.replaceFirst(" id: .*", ""))
            .toList());
    Output.of(
            Build.JDK.resolve("bin/java"),
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + list,
            "-XX:SharedArchiveFile=" + archive,
            "--add-modules=java.instrument",
            "--enable-native-access=ALL-UNNAMED")
        .succeeded();
    return archive;
  }
}
