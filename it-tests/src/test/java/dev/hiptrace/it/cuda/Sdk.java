package dev.hiptrace.it.cuda;

import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import java.nio.file.Path;
import java.util.List;

/** NVIDIA's headers and libraries, and the probe's CUDA code, on a machine with no GPU. */
public final class Sdk {
  public static final List<String> RELEASES = List.of("12.2", "12.9", "13.2");

  static final Path PROBE = Build.ROOT.resolve("agent/src/main/c");
  static final Path TESTS = Build.ROOT.resolve("agent/src/test/c");

  private Sdk() {}

  public static Path release(String number) {
    return Path.of(
        Output.of(Build.ROOT.resolve("scripts/gpu-headers"), number).succeeded().stdout().strip());
  }

  /** The program {@code cuda_without_gpu.c}. */
  static Path driver() {
    return Build.probeTool("cuda_without_gpu");
  }
}
