package dev.hiptrace.replay.measure;

import dev.hiptrace.replay.job.Coverage;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.measure.Resources.Kind;
import dev.hiptrace.replay.measure.Resources.Resource;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Java lines whose buffers, streams and events were alive at one moment. */
public final class Holders {
  /**
   * What one line had made of one kind, on one device.
   *
   * @param origin the path that holds most, among those with this line
   * @param inFramework whether a framework made them, so that the line need not be their owner
   * @param unsure how many may have been released where the trace could not see it
   */
  public record Holder(
      String caller,
      Origin origin,
      Kind kind,
      int device,
      boolean inFramework,
      long count,
      long bytes,
      long firstCreatedNs,
      long unsure) {
    /** Keeps this one's line and path. */
    private Holder plus(Holder other) {
      return new Holder(
          caller,
          origin,
          kind,
          device,
          inFramework,
          count + other.count,
          bytes + other.bytes,
          Math.min(firstCreatedNs, other.firstCreatedNs),
          unsure + other.unsure);
    }
  }

  private record Place(Origin origin, boolean byNativeThread, Kind kind, int device) {}

  private static final Comparator<Holder> LARGEST_FIRST =
      Comparator.comparingLong(Holder::bytes)
          .thenComparingLong(Holder::count)
          .reversed()
          .thenComparingLong(Holder::firstCreatedNs);

  private final Coverage coverage;
  private final long timeNs;
  private final List<Holder> lines;

  /** Ask once the trace has been read. */
  public Holders(Jvm jvm, long timeNs, Stream<Resource> alive) {
    this.coverage = jvm.coverage();
    this.timeNs = timeNs;
    Map<Place, Holder> byPath = new LinkedHashMap<>();
    alive.forEach(
        one -> {
          Place place = new Place(one.origin(), one.byNativeThread(), one.kind(), one.device());
          byPath.merge(place, holder(jvm, one, byPath.get(place)), Holder::plus);
        });
    Function<Holder, Object> line =
        one -> List.of(one.caller, one.kind, one.device, one.inFramework);
    Map<Object, Holder> byLine = new LinkedHashMap<>();
    byPath.values().stream()
        .sorted(LARGEST_FIRST)
        .forEachOrdered(one -> byLine.merge(line.apply(one), one, Holder::plus));
    lines = byLine.values().stream().sorted(LARGEST_FIRST).toList();
  }

  /** Finding a path's line is slow, so it is taken from an earlier holder with that path. */
  private Holder holder(Jvm jvm, Resource one, @Nullable Holder earlier) {
    return new Holder(
        earlier != null ? earlier.caller : jvm.attribution().lineToFix(one.origin()),
        one.origin(),
        one.kind(),
        one.device(),
        earlier != null ? earlier.inFramework : one.isFrameworks(jvm.attribution()),
        1,
        one.bytes(),
        one.createdNs(),
        coverage.hasAllCallsBetween(one.createdNs(), timeNs) ? 0 : 1);
  }

  /** Largest first. */
  public List<Holder> lines() {
    return lines;
  }

  /** Whether the trace has every call up to the moment, so that no holder is missing. */
  public boolean areAll() {
    return coverage.isOnFromStart() && coverage.hasAllCallsBetween(coverage.firstOnNs(), timeNs);
  }

  /** Where the lines may mislead, and what the trace cannot tell. */
  public List<String> doubts() {
    List<String> doubts = new ArrayList<>();
    long pooledBytes = lines.stream().filter(Holder::inFramework).mapToLong(Holder::bytes).sum();
    if (pooledBytes > 0) {
      doubts.add(
          "A framework holds %s of this, and its pool hides the real owner: the trace shows which line made the pool grow, not what fills it."
              .formatted(Units.bytes(pooledBytes)));
    }
    if (!areAll()) {
      doubts.add(
          "The trace cannot tell all that was held: it lacks some of the calls before that moment.");
    }
    long unsure = lines.stream().mapToLong(Holder::unsure).sum();
    if (unsure > 0) {
      doubts.add("Of what is listed, " + Units.count(unsure) + " may have been released unseen.");
    }
    return doubts;
  }

  /** {@code 3 device buffers, 12.0 MiB in all}. */
  public static String amount(Kind kind, long count, long bytes) {
    return Units.count(count, Text.words(kind))
        + (bytes == 0 ? "" : ", " + Units.bytes(bytes) + " in all");
  }
}
