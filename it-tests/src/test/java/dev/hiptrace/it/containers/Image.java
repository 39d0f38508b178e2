package dev.hiptrace.it.containers;

import dev.hiptrace.examples.Transpose;
import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.images.builder.ImageFromDockerfile;

/**
 * An image made only of this machine's files: a Java runtime, the example and the agent. HIP and
 * the simulator are mounted, as a GPU's driver would be.
 */
final class Image {
  private static final String DOCKERFILE =
      """
      FROM scratch
      COPY root /
      ENV LD_LIBRARY_PATH=/opt/simulator:/opt/hip/lib LD_PRELOAD=/opt/simulator/libhsa-runtime64.so.1
      ENV GPU_RUNTIME=hip GPU_CODE_CACHE=/app/code-cache TMPDIR=/dev/shm
      ENTRYPOINT ["/opt/java/bin/java", "--enable-native-access=ALL-UNNAMED", "-cp", "/app/*", \
      "dev.hiptrace.examples.Transpose"]
      """;

  private final Path hip = Build.hipFolder("6.3.3").getParent().toRealPath();
  private final Path simulator = Build.ROOT.resolve(".cache/simulator").toRealPath();
  final String name;

  Image(Path scratch) throws IOException {
    Path root = scratch.resolve("root");
    Path app = Files.createDirectories(root.resolve("app"));
    Files.createDirectory(root.resolve("tmp"));
    Output.of(
            Build.JDK.resolve("bin/jlink"),
            "--add-modules",
            "java.base,java.instrument",
            "--output",
            root.resolve("opt/java"))
        .succeeded();
    Files.copy(Build.AGENT, root.resolve("opt/hiptrace-agent.jar"));
    try (DirectoryStream<Path> jars =
        Files.newDirectoryStream(
            Build.DIST.resolve("lib/cli"), "hiptrace-{gpu-tools,bootstrap}-*")) {
      for (Path jar : jars) {
        Files.copy(jar, app.resolve(jar.getFileName()));
      }
    }
    App.of(scratch, Transpose.class, 1)
        .env("GPU_CODE_CACHE", app.resolve("code-cache"))
        .untraced()
        .run()
        .succeeded();
    copySystemLibraries(root);
    Output.of("chmod", "-R", "a+rX", root).succeeded();
    name =
        new ImageFromDockerfile("localhost/hiptrace-test-" + ProcessHandle.current().pid(), false)
            .withFileFromPath("root", root)
            .withFileFromString("Dockerfile", DOCKERFILE)
            .get();
  }

  private void copySystemLibraries(Path root) throws IOException {
    String needed =
        Output.of(
                "sh",
                "-c",
                "ldd \"$0\"/bin/java \"$0\"/lib/*.so \"$0\"/lib/server/*.so \"$1\"/lib/libamd*.so \"$2\"/*.so",
                root.resolve("opt/java"),
                hip,
                simulator)
            .stdout();
    for (MatchResult found :
        Pattern.compile("\\s(/(usr/)?lib\\S+) \\(").matcher(needed).results().toList()) {
      Path copy = root.resolve(found.group(1).substring(1));
      Files.createDirectories(copy.getParent());
      Files.copy(Path.of(found.group(1)), copy, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  /** The image and its command know nothing of the agent: one variable adds it. */
  GenericContainer<?> container(Path out, int iterations) {
    GenericContainer<?> container = new GenericContainer<>(name);
    container.setCommand(Integer.toString(iterations));
    container.setNetworkMode("none");
    container.addEnv("JAVA_TOOL_OPTIONS", "-javaagent:/opt/hiptrace-agent.jar=out=/traces");
    container.withFileSystemBind(hip.toString(), "/opt/hip", BindMode.READ_ONLY);
    container.withFileSystemBind(simulator.toString(), "/opt/simulator", BindMode.READ_ONLY);
    container.withFileSystemBind(out.toString(), "/traces", BindMode.READ_WRITE);
    return container;
  }
}
