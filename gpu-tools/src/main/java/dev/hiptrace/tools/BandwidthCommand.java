package dev.hiptrace.tools;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.hiptrace.gpu.Gpu;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ResourceBundle;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code hiptrace bandwidth}, with the flags of AMD's rocm-bandwidth-test. */
@Command(
    name = "bandwidth",
    description = "Times copies between the CPU (device 0) and the GPUs (1 and up).",
    footer = "With no devices named, it runs -a and -A. A LIST is separated by commas.",
    sortOptions = false)
public final class BandwidthCommand extends DeviceTool {
  private static final List<Long> MATRIX_SIZES = List.of(64L << 20);
  private static final List<Long> KILOBYTE_TO_512_MEGABYTES = powersOfTwo(10, 29);
  private static final List<Long> BYTE_TO_512_KILOBYTES = powersOfTwo(0, 19);

  @Option(names = "-a", description = "Copy one way between all pairs.")
  boolean allOneWay;

  @Option(names = "-A", description = "Copy both ways at once between all pairs.")
  boolean allBothWays;

  @Option(
      names = "-s",
      arity = "1..*",
      paramLabel = "LIST",
      hideParamSyntax = true,
      description = "Source devices; needs -d.")
  List<String> sources = new ArrayList<>();

  @Option(
      names = "-d",
      arity = "1..*",
      paramLabel = "LIST",
      hideParamSyntax = true,
      description = "Destination devices; needs -s.")
  List<String> destinations = new ArrayList<>();

  @Option(
      names = "-b",
      arity = "1..*",
      paramLabel = "LIST",
      hideParamSyntax = true,
      description = "Devices to copy both ways between.")
  List<String> bothWays = new ArrayList<>();

  @Option(
      names = "-m",
      arity = "1..*",
      paramLabel = "LIST",
      hideParamSyntax = true,
      description = "Sizes in MB; 64 for all pairs, else 1KB to 512MB.")
  List<String> sizes = new ArrayList<>();

  @Option(names = "-l", description = "Show latency: sizes from 1 B to 512KB, for listed devices.")
  boolean latency;

  @Option(names = "-i", paramLabel = "NUMBER", description = "Fill the sources with this number.")
  @Nullable String number;

  @Option(names = "-c", description = "Time by the CPU clock instead of by events.")
  boolean cpuClock;

  @Option(names = "-v", description = "Check the bytes that arrive.")
  boolean validate;

  @Option(names = "-e", description = "Print the devices instead.")
  boolean enumerate;

  @Option(names = "-t", description = "Print the topology instead.")
  boolean topology;

  @Option(names = "-q", description = "Print the version instead.")
  boolean version;

  public BandwidthCommand() {}

  record Version(String version) implements Report {
    @Override
    public void print(PrintWriter out) {
      out.println("hiptrace bandwidth " + version);
    }
  }

  @Override
  Report run() {
    boolean listed = !sources.isEmpty() || !destinations.isEmpty() || !bothWays.isEmpty();
    if (Stream.of(listed, allOneWay || allBothWays, enumerate, topology, version)
            .filter(on -> on)
            .count()
        > 1) {
      throw new UsageException(
          "choose one of: all pairs (-a, -A), lists (-s, -d, -b), -e, -t and -q");
    }
    if (sources.isEmpty() != destinations.isEmpty()) {
      throw new UsageException("-s and -d go together: name both sources and destinations");
    }
    if (latency && (!listed || !sizes.isEmpty())) {
      throw new UsageException(
          "-l has sizes of its own, so it takes no -m, and needs -s and -d, or -b");
    }
    if (enumerate) {
      return DeviceList.of(Gpu.open());
    }
    if (version) {
      return new Version(ResourceBundle.getBundle("dev.hiptrace.tools.build").getString("version"));
    }
    return topology ? Topology.of(Gpu.open()) : measure(listed);
  }

  private Bandwidth measure(boolean listed) {
    List<Long> bytes = sizes(listed);
    Content content = number == null ? null : Content.repeating(Arguments.decimal("-i", number));
    Gpu gpu = Gpu.open();
    List<Device> devices = Device.list(gpu);
    List<Route> routes = listed ? listedRoutes(gpu, devices) : allRoutes(gpu, devices);
    routes.forEach(route -> requireRoom(gpu, route, Collections.max(bytes)));
    CopyTimer timer = new CopyTimer(gpu, cpuClock, validate, content);
    List<Bandwidth.Result> results = new ArrayList<>();
    routes.forEach(route -> results.addAll(timer.measure(route, bytes)));
    return new Bandwidth(
        gpu.runtime(),
        gpu.simulated(),
        cpuClock ? "cpu" : "events",
        validate,
        devices,
        results,
        !listed);
  }

  private static List<Long> powersOfTwo(int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(power -> 1L << power).toList();
  }

  private List<Long> sizes(boolean listed) {
    if (latency) {
      return BYTE_TO_512_KILOBYTES;
    }
    if (sizes.isEmpty()) {
      return listed ? KILOBYTE_TO_512_MEGABYTES : MATRIX_SIZES;
    }
    return Arguments.items("-m", sizes).stream()
        .map(Arguments::sizeBytes)
        .distinct()
        .sorted()
        .toList();
  }

  private List<Route> allRoutes(Gpu gpu, List<Device> devices) {
    List<Route> routes = new ArrayList<>();
    if (allOneWay || !allBothWays) {
      routes.addAll(Route.pairs(devices, devices, false));
    }
    if (allBothWays || !allOneWay) {
      routes.addAll(Route.pairs(devices, devices, true));
    }
    routes.removeIf(route -> route.obstacle(gpu).isPresent());
    return routes;
  }

  private List<Route> listedRoutes(Gpu gpu, List<Device> devices) {
    List<Route> routes = new ArrayList<>();
    if (!sources.isEmpty()) {
      routes.addAll(
          require(
              gpu,
              Route.pairs(pick("-s", sources, devices), pick("-d", destinations, devices), false)));
    }
    if (!bothWays.isEmpty()) {
      List<Device> picked = pick("-b", bothWays, devices);
      routes.addAll(require(gpu, Route.pairs(picked, picked, true)));
    }
    return routes;
  }

  private static List<Device> pick(String option, List<String> values, List<Device> devices) {
    return Arguments.items(option, values).stream()
        .map(
            item ->
                devices.get(Arguments.number("a device in " + option, item, 0, devices.size() - 1)))
        .distinct()
        .toList();
  }

  /** Drops the pairs that overlapping lists give by the way, and refuses any other bad one. */
  private static List<Route> require(Gpu gpu, List<Route> pairs) {
    List<Route> meant =
        pairs.size() == 1 ? pairs : pairs.stream().filter(route -> !route.pointless()).toList();
    for (Route route : meant) {
      Optional<String> obstacle = route.obstacle(gpu);
      if (obstacle.isPresent()) {
        throw new UsageException("cannot copy " + route.label() + ": " + obstacle.get());
      }
    }
    return meant;
  }

  private void requireRoom(Gpu gpu, Route route, long bytes) {
    // The content is staged in one more buffer on the host.
    Stream<Device> staging =
        validate || number != null ? Stream.of(Device.list(gpu).getFirst()) : Stream.empty();
    Map<Device, Long> buffers =
        Stream.concat(route.bufferOwners(), staging)
            .collect(groupingBy(device -> device, LinkedHashMap::new, counting()));
    buffers.forEach(
        (device, count) -> {
          long room = device.allocatableBytes(gpu) / count;
          if (bytes > room) {
            throw new UsageException(
                Arguments.sizeText(bytes)
                    + " does not fit on "
                    + device.label()
                    + "; use -m with at most "
                    + (room >> 20));
          }
        });
  }
}
