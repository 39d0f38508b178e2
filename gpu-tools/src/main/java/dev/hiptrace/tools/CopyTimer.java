package dev.hiptrace.tools;

import dev.hiptrace.gpu.Gpu;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Times the copies of one route after another. */
final class CopyTimer {
  private static final int WARM_UPS = 3;
  private static final int TIMED_COPIES = 20;

  private final Gpu gpu;
  private final boolean cpuClock;
  private final boolean validate;
  private final @Nullable Content chosen;
  private final Set<Route> peersEnabled = new HashSet<>();

  /** With no content chosen, buffers are filled only for validation. */
  CopyTimer(Gpu gpu, boolean cpuClock, boolean validate, @Nullable Content chosen) {
    this.gpu = gpu;
    this.cpuClock = cpuClock;
    this.validate = validate;
    this.chosen = chosen;
  }

  List<Bandwidth.Result> measure(Route route, List<Long> sizes) {
    long capacity = Collections.max(sizes);
    List<Channel> channels = new ArrayList<>();
    for (Route way : route.directions()) {
      enablePeerAccess(way);
      channels.add(new Channel(gpu, way, capacity));
    }
    gpu.rehearse(() -> time(channels, capacity, 1));
    Content content = chosen != null ? chosen : Content.SCRAMBLED;
    List<Bandwidth.Result> results = new ArrayList<>();
    for (long bytes : sizes) {
      if (validate || chosen != null) {
        channels.forEach(channel -> channel.fill(content, bytes));
      }
      time(channels, bytes, WARM_UPS);
      results.add(
          Bandwidth.Result.of(route, bytes, Statistics.of(time(channels, bytes, TIMED_COPIES))));
      if (validate) {
        channels.forEach(channel -> channel.validate(content, bytes));
      }
    }
    channels.forEach(Channel::close);
    return results;
  }

  private void enablePeerAccess(Route way) {
    Device from = way.source();
    Device to = way.destination();
    if (!from.host() && !to.host() && !from.equals(to) && peersEnabled.add(way)) {
      gpu.select(from.ordinal());
      gpu.enablePeerAccess(to.ordinal());
    }
  }

  private double[] time(List<Channel> channels, long bytes, int count) {
    Channel forward = channels.getFirst();
    Channel backward = channels.size() > 1 ? channels.getLast() : null;
    gpu.select(forward.ordinal);
    double[] micros = new double[count];
    for (int i = 0; i < count; i++) {
      micros[i] =
          cpuClock ? byCpuClock(forward, backward, bytes) : byEvents(forward, backward, bytes);
    }
    return micros;
  }

  private double byCpuClock(Channel forward, @Nullable Channel backward, long bytes) {
    long beginNs = System.nanoTime();
    forward.copy(bytes);
    if (backward != null) {
      gpu.select(backward.ordinal);
      backward.copy(bytes);
      gpu.awaitStream(backward.stream);
      gpu.select(forward.ordinal);
    }
    gpu.awaitStream(forward.stream);
    return (System.nanoTime() - beginNs) / 1e3;
  }

  /** Events of two GPUs share no clock, so the forward stream's events enclose both copies. */
  private double byEvents(Channel forward, @Nullable Channel backward, long bytes) {
    gpu.recordEvent(forward.start, forward.stream);
    forward.copy(bytes);
    if (backward != null) {
      gpu.select(backward.ordinal);
      gpu.streamWaitEvent(backward.stream, forward.start);
      backward.copy(bytes);
      gpu.recordEvent(backward.stop, backward.stream);
      gpu.select(forward.ordinal);
      gpu.streamWaitEvent(forward.stream, backward.stop);
    }
    gpu.recordEvent(forward.stop, forward.stream);
    gpu.awaitEvent(forward.stop);
    return gpu.elapsedMicros(forward.start, forward.stop);
  }
}
