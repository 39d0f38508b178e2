package dev.hiptrace.tools;

import dev.hiptrace.gpu.Gpu;
import dev.hiptrace.gpu.GpuException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The CPU, at index 0, or a GPU, at its runtime's ordinal plus one. */
record Device(int index, String type, String name, @Nullable String pciAddress) {
  static List<Device> list(Gpu gpu) {
    List<Device> devices = new ArrayList<>();
    devices.add(new Device(0, "CPU", procValue("cpuinfo", "model name").orElse("host"), null));
    for (int ordinal = 0; ordinal < gpu.deviceCount(); ordinal++) {
      devices.add(new Device(ordinal + 1, "GPU", gpu.name(ordinal), gpu.pciAddress(ordinal)));
    }
    return devices;
  }

  boolean host() {
    return index == 0;
  }

  /** The number that the runtime uses, or {@link Gpu#HOST}. */
  int ordinal() {
    return host() ? Gpu.HOST : index - 1;
  }

  /** Whether data can go from here to there without a stop in host memory. */
  boolean reaches(Gpu gpu, Device other) {
    return host() || other.host() || equals(other) || gpu.canAccessPeer(ordinal(), other.ordinal());
  }

  /** Selects this device, if it is a GPU, and returns how much of its memory is free. */
  long allocatableBytes(Gpu gpu) {
    if (host()) {
      return procValue("meminfo", "MemAvailable")
          .map(value -> Long.parseLong(value.replace(" kB", "")) << 10)
          .orElseThrow(() -> new GpuException("/proc/meminfo does not say how much is available"));
    }
    gpu.select(ordinal());
    return gpu.freeBytes();
  }

  String label() {
    return "device " + index + " (" + type + ", " + name + ")";
  }

  private static Optional<String> procValue(String file, String key) {
    try (Stream<String> lines = Files.lines(Path.of("/proc", file))) {
      return lines
          .filter(line -> line.startsWith(key))
          .map(line -> line.substring(line.indexOf(':') + 1).strip())
          .findFirst();
    } catch (IOException hidden) {
      return Optional.empty();
    }
  }
}
