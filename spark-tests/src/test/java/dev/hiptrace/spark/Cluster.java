package dev.hiptrace.spark;

import dev.hiptrace.it.harness.App;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import dev.hiptrace.it.harness.Running;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The job {@code Queries} on Spark, on loopback. In standalone mode the master and two workers
 * share the driver's JVM, and each worker starts an executor JVM under the agent.
 */
final class Cluster implements AutoCloseable {
  /** The module that has resolved a release's jars, and the JDK and master to run them with. */
  enum Setup {
    SPARK_4("spark-tests", "2.13", 21, "local-cluster[2,1,512]"),
    SPARK_3("spark-tests/job", "2.12", 11, "local-cluster[2,1,512]"),
    SPARK_3_LOCAL("spark-tests/job", "2.12", 8, "local[2,2]");

    final String module;
    final String scala;
    final int jdk;
    final String master;

    Setup(String module, String scala, int jdk, String master) {
      this.module = module;
      this.scala = scala;
      this.jdk = jdk;
      this.master = master;
    }
  }

  private static final String LOOPBACK = "127.0.0.1";
  private static final List<String> QUICK = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
  private static final Path BINDING = Build.ROOT.resolve("it-tests/target/test-classes");

  final Path copies;
  final Path launches;
  private final Path folder;
  private final Running driver;
  private List<ProcessHandle> executors = List.of();

  Cluster(Setup setup, Path folder) throws IOException {
    this.folder = folder;
    copies = folder.resolve("copies");
    launches = folder.resolve("launches");
    List<String> launch = new ArrayList<>(setup == Setup.SPARK_3_LOCAL ? tracingFlags() : QUICK);
    if (setup.jdk >= 17) {
      launch.add("@" + Build.ROOT.resolve("spark-tests/spark.flags"));
    }
    launch.addAll(List.of("-cp", install(setup) + ":" + BINDING));
    launch.addAll(List.of("org.apache.spark.deploy.SparkSubmit", "--master", setup.master));
    launch.addAll(List.of("--jars", Build.ROOT + "/spark/target/hiptrace-spark.jar"));
    settings().forEach(setting -> launch.addAll(List.of("--conf", setting)));
    launch.addAll(List.of("--class", "dev.hiptrace.sparkjob.Queries"));
    launch.add(Build.ROOT + "/spark-tests/job/target/job.jar");
    try (Launches stored = new Launches(folder.resolve("stored"), 1, 1, 0)) {
      stored.add("_Z5scalePfi", 1);
      launch.add(stored.folder.toString());
    }
    driver =
        new App(folder, launch)
            .untraced()
            .plainJvm()
            .jdk(setup.jdk)
            .env("JAVA_HOME", Build.jdk(setup.jdk))
            .env("SPARK_HOME", folder)
            .env("SPARK_SCALA_VERSION", setup.scala)
            .env("SPARK_LOCAL_DIRS", folder.resolve("local"))
            .env("SPARK_LOCAL_IP", LOOPBACK)
            .env("SPARK_LOCAL_HOSTNAME", LOOPBACK)
            .start();
  }

  /** Lays the folder out as a distribution of Spark, for the workers. Returns its class path. */
  private String install(Setup setup) throws IOException {
    Path conf = Files.createDirectory(folder.resolve("conf"));
    try (InputStream logging = Cluster.class.getResourceAsStream("/log4j2.properties")) {
      Files.copy(logging, conf.resolve("log4j2.properties"));
    }
    Path jars = Files.createDirectory(folder.resolve("jars"));
    Path classPath = Build.ROOT.resolve(setup.module).resolve("target/classpath.txt");
    for (String jar : Files.readString(classPath).strip().split(":", -1)) {
      Files.createSymbolicLink(jars.resolve(Path.of(jar).getFileName()), Path.of(jar));
    }
    return conf + ":" + jars + "/*";
  }

  /** For the JVMs that run tasks. */
  private List<String> tracingFlags() {
    List<String> flags = new ArrayList<>(QUICK);
    flags.add("-javaagent:" + Build.AGENT);
    flags.add("-Djni.library=" + Build.library("portable", "portable"));
    flags.add("-Dlaunches=" + launches);
    return flags;
  }

  private Stream<String> settings() {
    return Stream.of(
        "spark.plugins=dev.hiptrace.spark.HiptracePlugin",
        "spark.hiptrace.copyTo=" + copies.toUri(),
        "spark.hiptrace.copyEvery=1s",
        "spark.executor.extraJavaOptions=" + String.join(" ", tracingFlags()),
        "spark.executor.extraClassPath=" + BINDING,
        "spark.executor.memory=512m",
        "spark.cores.max=2",
        "spark.scheduler.minRegisteredResourcesRatio=1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime=170s",
        "spark.sql.shuffle.partitions=2",
        "spark.driver.host=" + LOOPBACK,
        "spark.driver.bindAddress=" + LOOPBACK,
        "spark.master.rest.enabled=false",
        "spark.ui.enabled=false");
  }

  /** Returns with the executors still running. */
  void awaitQueries() {
    // One by one, so that each has its own time limit.
    Stream.of("application", "query 1", "query 2", "done").forEach(driver::awaitOutput);
    executors = descendants();
  }

  private List<ProcessHandle> descendants() {
    return ProcessHandle.of(driver.pid()).stream().flatMap(ProcessHandle::descendants).toList();
  }

  void kill(long executorPid) {
    ProcessHandle executor =
        executors.stream().filter(process -> process.pid() == executorPid).findAny().orElseThrow();
    executor.destroyForcibly();
    executor.onExit().join();
  }

  /** Lets the job end, and waits for its executors. */
  Output stop() {
    Output output = driver.await().succeeded();
    executors.forEach(process -> process.onExit().orTimeout(2, TimeUnit.MINUTES).join());
    return output;
  }

  /** What hiptrace wrote to an executor's stderr. */
  List<String> linesOf(String application, String executor) throws IOException {
    Path stderr = folder.resolve("work").resolve(application).resolve(executor).resolve("stderr");
    return new Output(0, "", Files.readString(stderr)).agentLines();
  }

  @Override
  public void close() {
    List<ProcessHandle> left = descendants();
    driver.close();
    Stream.concat(left.stream(), executors.stream()).forEach(ProcessHandle::destroyForcibly);
  }
}
