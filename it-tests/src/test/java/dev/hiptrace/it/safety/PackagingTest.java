package dev.hiptrace.it.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.examples.Transpose;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Recorded;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagingTest {
  @TempDir Path folder;

  private Output runExample(Path libraries, Path agent, String... flags) {
    return new App(
            folder,
            List.of("-javaagent:" + agent, "-cp", libraries + "/*", Transpose.class.getName(), "3"))
        .untraced()
        .flags(flags)
        .run()
        .succeeded();
  }

  private void assertTracedWhole(Output output) {
    Recorded recorded = Recorded.of(output, folder.resolve("hiptrace-out"));
    assertThat(output.stderr().lines())
        .singleElement()
        .asString()
        .startsWith("hiptrace: tracing to");
    assertThat(recorded.kernels()).hasSize(6).allMatch(kernel -> kernel.path().isPresent());
    assertThat(recorded.losses()).isEmpty();
  }

  @Test
  void theArchiveWorksWhereverItIsUnpacked() throws IOException {
    Path elsewhere = Files.createDirectory(folder.resolve("my tools (100%)"));
    Output.of("tar", "-C", elsewhere, "-xzf", Build.ROOT.resolve("target/hiptrace.tar.gz"))
        .succeeded();
    Path home = elsewhere.resolve("hiptrace");
    Path link = Files.createSymbolicLink(folder.resolve("hiptrace"), home.resolve("bin/hiptrace"));

    assertTracedWhole(runExample(home.resolve("lib/cli"), home.resolve("lib/hiptrace-agent.jar")));
    assertThat(Output.of("env", "-C", folder, link, "summary", "hiptrace-out").succeeded().stdout())
        .contains("matrixTranspose", "Transpose.iteration");
    try (Stream<Path> files = Files.walk(home)) {
      assertThat(files).noneMatch(Files::isSymbolicLink);
    }
  }

  @Test
  void theJarWorksAloneAndRenamed() throws IOException {
    Path renamed = Files.copy(Build.AGENT, folder.resolve("gpu tracer.zip"));

    assertTracedWhole(runExample(Build.DIST.resolve("lib/cli"), renamed));
  }

  @Test
  void theAgentNeedsOnlyTheModulesThatEveryAgentDoes() {
    assertTracedWhole(
        runExample(
            Build.DIST.resolve("lib/cli"),
            Build.AGENT,
            "--limit-modules=java.base,java.instrument",
            "-Xshare:off"));
  }

  @Test
  void theJarIsSmallAndHasItsLicencesAndNoAnalytics() throws IOException {
    try (JarFile jar = new JarFile(Build.AGENT.toFile())) {
      List<String> names = jar.stream().map(JarEntry::getName).toList();

      assertThat(Files.size(Build.AGENT)).isLessThan(10_000_000);
      assertThat(names).contains("META-INF/hiptrace/LICENSE", "META-INF/hiptrace/NOTICE");
      assertThat(names).anyMatch(name -> name.matches("META-INF/hiptrace/byte-buddy.*/ASM"));
      assertThat(names).anyMatch(name -> name.matches("META-INF/hiptrace/slf4j-api.*/LICENSE.txt"));
      assertThat(names)
          .anyMatch(name -> name.contains("/chronicle/queue/"))
          .noneMatch(name -> name.contains("/chronicle/analytics/"));
    }
  }

  @Test
  void theNoticeNamesEveryLibraryOfTheCommand() throws IOException {
    String notice = Files.readString(Build.DIST.resolve("NOTICE"));

    assertThat(Build.DIST.resolve("lib/cli").toFile().list())
        .filteredOn(jar -> !jar.startsWith("hiptrace-"))
        .isNotEmpty()
        .allSatisfy(jar -> assertThat(notice).contains(jar.replaceAll("-\\d.*", "")));
  }

  @Test
  void theProbeNeedsOnlyGlibc228() throws IOException {
    Path probe = folder.resolve("libhiptrace.so");
    try (JarFile jar = new JarFile(Build.AGENT.toFile())) {
      String name = "hiptrace/probe/" + System.getProperty("os.arch") + "/libhiptrace.so.data";
      Files.copy(jar.getInputStream(jar.getEntry(name)), probe);
    }
    String dump = Output.of("objdump", "-pT", probe).succeeded().stdout();

    assertThat(matches("GLIBC_(\\S+?)\\)?\\s", dump))
        .isNotEmpty()
        .allMatch(version -> version.matches("2\\.(1?\\d|2[0-8])(\\.\\d+)?"));
    assertThat(matches("NEEDED +(\\S+)", dump))
        .isSubsetOf("libc.so.6", "libdl.so.2", "libpthread.so.0", "ld-linux-x86-64.so.2");
    assertThat(dump).doesNotContain("RPATH", "RUNPATH");
  }

  private static List<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(found -> found.group(1)).toList();
  }
}
