package dev.hiptrace.it.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Starts a program in a JVM of its own, on AMD's HIP runtime and the simulator. */
public final class App {
  /** Older JDKs refuse {@code --enable-native-access}, or need it only for a preview of FFM. */
  private static final int FIRST_WITH_FFM = 22;

  private final Path folder;
  private final List<String> launch;
  private final List<String> flags = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private List<String> wrapper = List.of();
  private Path jdk = Build.JDK;
  private int release = Runtime.version().feature();
  private String options = "";
  private Path agent = Build.AGENT;
  private boolean nativeAccess = true;
  private boolean plain = Boolean.getBoolean("plainJvms");

  /** {@code launch} follows the JVM's flags. The folder is the working one, and gets the trace. */
  public App(Path folder, List<String> launch) {
    this.folder = folder;
    this.launch = launch;
    environment.put("GPU_RUNTIME", "hip");
    environment.put("TEST_KERNELS", Build.kernels().toString());
    hip("6.3.3");
  }

  public static App of(Path folder, Class<?> main, Object... arguments) {
    List<String> launch =
        new ArrayList<>(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Stream.of(arguments).map(Object::toString).forEach(launch::add);
    return new App(folder, launch);
  }

  public App options(String agentOptions) {
    options = agentOptions;
    return this;
  }

  /** They come before the agent's flag. */
  public App flags(String... jvmFlags) {
    flags.addAll(List.of(jvmFlags));
    return this;
  }

  public App env(String name, Object value) {
    environment.put(name, value.toString());
    return this;
  }

  /** Ends the test if the release cannot be had. See {@link OnHipReleases}. */
  public App hip(String version) {
    Build.hipFolder(version);
    // Releases up to 6.3.3 share its code. Newer ones compile their own, which older ones may
    // refuse.
    String cache = version.compareTo("6.4") < 0 ? "code-cache" : "code-cache-" + version;
    env("GPU_CODE_CACHE", Build.WORK.resolve(cache));
    return env("HIP_VERSION", version);
  }

  /** Runs the program on another JDK than the tests' own. See {@link Build#jdk}. */
  public App jdk(int jdkRelease) {
    jdk = Build.jdk(jdkRelease);
    release = jdkRelease;
    return this;
  }

  /** Runs the JVM through another command, such as {@code nsenter}. */
  public App through(String... command) {
    wrapper = List.of(command);
    return this;
  }

  /**
   * For what holds only while the program's threads get a CPU when they need one. Other tests run
   * beside it. Without root this has no effect.
   */
  public App withPriority() {
    return through("nice", "-n", "-15");
  }

  public App untraced() {
    return agent(null);
  }

  /** Takes another build's jar, or null for no agent. */
  public App agent(Path jar) {
    agent = jar;
    return this;
  }

  public App withoutNativeAccess() {
    nativeAccess = false;
    return this;
  }

  /**
   * Leaves out the flags that make the JVM start quickly, and with them C2 comes back. It is for
   * tests of what depends on compiled code. The property {@code plainJvms} does this for all.
   */
  public App plainJvm() {
    plain = true;
    return this;
  }

  public Running start() {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Build.SIMULATE.toString());
    command.add(jdk.resolve("bin/java").toString());
    if (!plain) {
      command.addAll(QuickStart.flags(release));
    }
    command.addAll(flags);
    if (nativeAccess && (release >= FIRST_WITH_FFM || flags.contains("--enable-preview"))) {
      command.add("--enable-native-access=ALL-UNNAMED");
    }
    if (agent != null) {
      command.add("-javaagent:" + agent + (options.isEmpty() ? "" : "=" + options));
    }
    command.addAll(launch);
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(environment);
    return new Running(builder);
  }

  public Output run() {
    return start().await();
  }

  /** Runs a program that must succeed and leave one trace. */
  public Recorded trace() {
    return Recorded.of(run().succeeded(), folder.resolve("hiptrace-out"));
  }
}
