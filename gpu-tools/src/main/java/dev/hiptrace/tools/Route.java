package dev.hiptrace.tools;

import dev.hiptrace.gpu.Gpu;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A pair of devices to measure, one way or both ways at once. */
record Route(Device source, Device destination, boolean bidirectional) {
  /** Every source with every destination; both ways, a pair and its mirror count once. */
  static List<Route> pairs(List<Device> sources, List<Device> destinations, boolean bidirectional) {
    return sources.stream()
        .flatMap(from -> destinations.stream().map(to -> new Route(from, to, bidirectional)))
        .filter(route -> !bidirectional || route.source.index() <= route.destination.index())
        .toList();
  }

  /** Whether this pair is one of those that lists give by the way, and that mean nothing. */
  boolean pointless() {
    return source.equals(destination) && (bidirectional || source.host());
  }

  /** Why this pair cannot be measured, if it cannot. */
  Optional<String> obstacle(Gpu gpu) {
    if (pointless()) {
      return Optional.of(source.host() ? "one end must be a GPU" : "both ways needs two devices");
    }
    boolean open =
        source.reaches(gpu, destination) && (!bidirectional || destination.reaches(gpu, source));
    return open ? Optional.empty() : Optional.of("they have no peer access");
  }

  /** The one-way routes that run at the same time. */
  List<Route> directions() {
    Route forward = new Route(source, destination, false);
    return bidirectional
        ? List.of(forward, new Route(destination, source, false))
        : List.of(forward);
  }

  /** The devices, once for each buffer that they hold. */
  Stream<Device> bufferOwners() {
    return directions().stream().flatMap(way -> Stream.of(way.source, way.destination));
  }

  /** As in rocm-bandwidth-test, a copy within one GPU counts both its reads and its writes. */
  long bytesMoved(long sizeBytes) {
    return bidirectional || source.equals(destination) ? 2 * sizeBytes : sizeBytes;
  }

  String label() {
    return bidirectional
        ? "between " + source.label() + " and " + destination.label()
        : "from " + source.label() + " to " + destination.label();
  }
}
