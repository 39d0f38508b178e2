package dev.hiptrace.it.cuda;

import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import java.nio.file.Path;

/** NVIDIA's headers and libraries, and the probe's CUDA code, on a machine with no GPU. */
final class Sdk {
  static final Path PROBE = Build.ROOT.resolve("agent/src/main/c");
  static final Path TESTS = Build.ROOT.resolve("agent/src/test/c");

  private static Path driver;

  private Sdk() {}

  static Path release(String number) {
    return Path.of(
        Output.of(Build.ROOT.resolve("scripts/gpu-headers"), number).succeeded().stdout().strip());
  }

  /** The program {@code cuda_without_gpu.c}. */
  static synchronized Path driver() {
    if (driver == null) {
      Output.of(
              "env",
              "JAVA_HOME=" + Build.JDK,
              "make",
              "-s",
              "-C",
              Build.ROOT.resolve("agent"),
              "target/probe/cuda_without_gpu")
          .succeeded();
      driver = Build.ROOT.resolve("agent/target/probe/cuda_without_gpu");
    }
    return driver;
  }
}
