package dev.hiptrace.tools;

import dev.hiptrace.gpu.Gpu;
import dev.hiptrace.gpu.Link;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The devices, and matrices with a row for each source and a column for each destination. */
record Topology(
    String runtime,
    boolean simulated,
    List<DeviceList.Entry> devices,
    List<List<Boolean>> access,
    List<List<@Nullable Link>> links)
    implements Report {

  static Topology of(Gpu gpu) {
    List<Device> devices = Device.list(gpu);
    List<List<Boolean>> access = new ArrayList<>();
    List<List<@Nullable Link>> links = new ArrayList<>();
    for (Device from : devices) {
      access.add(devices.stream().map(to -> from.reaches(gpu, to)).toList());
      List<@Nullable Link> row = new ArrayList<>();
      devices.forEach(to -> row.add(link(gpu, from, to).orElse(null)));
      links.add(row);
    }
    return new Topology(
        gpu.runtime(), gpu.simulated(), DeviceList.of(gpu).devices(), access, links);
  }

  private static Optional<Link> link(Gpu gpu, Device from, Device to) {
    if (from.equals(to) || !from.reaches(gpu, to)) {
      return Optional.empty();
    }
    return from.host() ? gpu.link(to.ordinal(), Gpu.HOST) : gpu.link(from.ordinal(), to.ordinal());
  }

  @Override
  public void print(PrintWriter out) {
    new DeviceList(runtime, simulated, devices).print(out);
    Table.matrix(devices.size(), (from, to) -> access.get(from).get(to) ? "yes" : "no")
        .print(out, "Peer access");
    linkMatrix(link -> Objects.toString(link.numaDistance(), "unknown"))
        .print(out, "NUMA distance");
    linkMatrix(Link::type).print(out, "Link type");
  }

  private Table linkMatrix(Function<Link, String> cell) {
    return Table.matrix(
        devices.size(),
        (from, to) -> Optional.ofNullable(links.get(from).get(to)).map(cell).orElse(Table.NONE));
  }
}
