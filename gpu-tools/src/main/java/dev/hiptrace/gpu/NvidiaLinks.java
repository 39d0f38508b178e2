package dev.hiptrace.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks NVML for the type of a link and Linux for its distance. CUDA itself knows neither. */
final class NvidiaLinks {
  private static final Path NODES = Path.of("/sys/devices/system/node");
  private static final int NVLINK_CAPABILITY = 2;
  private static final int FIRST_NODE = 0;
  private static final int UNKNOWN_NODE = -1;

  private NvidiaLinks() {}

  /** Only NVLink gives an NVIDIA GPU native atomics on host memory, which coherent stands for. */
  static Link toHost(String pciAddress, boolean coherent) {
    return new Link(coherent ? "NVLink" : "PCIe", distance(node(pciAddress), FIRST_NODE));
  }

  static Link between(String pciAddress, String peerAddress) {
    String type =
        NativeLibrary.find(Cuda.FOLDER, "libnvidia-ml.so.1")
            .map(nvml -> type(nvml, pciAddress, peerAddress))
            .orElse("unknown");
    return new Link(type, distance(node(pciAddress), node(peerAddress)));
  }

  private static String type(NativeLibrary nvml, String pciAddress, String peerAddress) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment device = arena.allocate(ADDRESS);
      MemorySegment peer = arena.allocate(ADDRESS);
      MemorySegment obstacle = arena.allocate(JAVA_INT);
      String find = "nvmlDeviceGetHandleByPciBusId_v2";
      if (nvml.call("nvmlInit_v2") != 0
          || nvml.call(find, arena.allocateFrom(pciAddress), device) != 0
          || nvml.call(find, arena.allocateFrom(peerAddress), peer) != 0
          || nvml.call(
                  "nvmlDeviceGetP2PStatus",
                  device.get(ADDRESS, 0),
                  peer.get(ADDRESS, 0),
                  NVLINK_CAPABILITY,
                  obstacle)
              != 0) {
        return "unknown";
      }
      return obstacle.get(JAVA_INT, 0) == 0 ? "NVLink" : "PCIe";
    }
  }

  private static int node(String pciAddress) {
    // On a machine with one node, Linux often assigns devices to none.
    if (!Files.exists(NODES.resolve("node1"))) {
      return FIRST_NODE;
    }
    List<Integer> node = numbers(Path.of("/sys/bus/pci/devices", pciAddress, "numa_node"));
    return node.isEmpty() ? UNKNOWN_NODE : node.getFirst();
  }

  private static @Nullable Integer distance(int from, int to) {
    List<Integer> distances = numbers(NODES.resolve("node" + from + "/distance"));
    return to >= 0 && to < distances.size() ? distances.get(to) : null;
  }

  private static List<Integer> numbers(Path file) {
    try {
      return Stream.of(Files.readString(file).strip().split(" ")).map(Integer::valueOf).toList();
    } catch (IOException hidden) {
      return List.of();
    }
  }
}
