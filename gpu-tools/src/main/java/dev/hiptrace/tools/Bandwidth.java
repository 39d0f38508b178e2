package dev.hiptrace.tools;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The timed copies. As text they are a table for each route, or matrices for all pairs. */
record Bandwidth(
    String runtime,
    boolean simulated,
    String timer,
    boolean validated,
    List<Device> devices,
    List<Result> results,
    @JsonIgnore boolean allPairs)
    implements Report {

  record Result(
      int source,
      int destination,
      boolean bidirectional,
      long sizeBytes,
      double averageMicros,
      double averageGBps,
      double peakMicros,
      double peakGBps) {

    static Result of(Route route, long sizeBytes, Statistics times) {
      double kilobytes = route.bytesMoved(sizeBytes) / 1e3;
      return new Result(
          route.source().index(),
          route.destination().index(),
          route.bidirectional(),
          sizeBytes,
          times.averageMicros(),
          kilobytes / times.averageMicros(),
          times.minimumMicros(),
          kilobytes / times.minimumMicros());
    }

    boolean covers(int from, int to) {
      return (source == from && destination == to)
          || (bidirectional && source == to && destination == from);
    }
  }

  @Override
  public void print(PrintWriter out) {
    Report.printHeading(out, runtime, simulated);
    out.println("Timer: " + timer + (validated ? ". Validation passed." : "."));
    if (allPairs) {
      out.println();
      devices.forEach(device -> out.println(device.label()));
      groups(Bandwidth::matrixTitle).forEach((title, group) -> printMatrices(out, title, group));
    } else {
      groups(this::routeTitle).forEach((title, group) -> printSizes(out, title, group));
    }
  }

  private Map<String, List<Result>> groups(Function<Result, String> title) {
    return results.stream().collect(groupingBy(title, LinkedHashMap::new, Collectors.toList()));
  }

  private static String matrixTitle(Result result) {
    return (result.bidirectional() ? "Both ways, " : "One way, ")
        + Arguments.sizeText(result.sizeBytes());
  }

  private String routeTitle(Result result) {
    return "Copies "
        + new Route(
                devices.get(result.source()),
                devices.get(result.destination()),
                result.bidirectional())
            .label();
  }

  private void printMatrices(PrintWriter out, String title, List<Result> group) {
    matrix(group, Result::averageGBps).print(out, title + ": average GB/s");
    matrix(group, Result::peakGBps).print(out, title + ": peak GB/s");
  }

  private Table matrix(List<Result> group, Function<Result, Object> cell) {
    return Table.matrix(
        devices.size(),
        (from, to) ->
            group.stream()
                .filter(result -> result.covers(from, to))
                .findFirst()
                .map(cell)
                .orElse(Table.NONE));
  }

  private static void printSizes(PrintWriter out, String title, List<Result> group) {
    Table table = new Table("size", "average us", "average GB/s", "peak us", "peak GB/s");
    for (Result result : group) {
      String size = Arguments.sizeText(result.sizeBytes());
      table.add(
          size,
          result.averageMicros(),
          result.averageGBps(),
          result.peakMicros(),
          result.peakGBps());
    }
    table.print(out, title);
  }
}
