package dev.hiptrace.agent.ffm;

import dev.hiptrace.hooks.HiptraceHooks;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The functions that have been called through one handle which takes an address. */
final class Targets {
  private static final int SLOTS = 256;

  private record Route(long address, @Nullable Target target, @Nullable MemorySegment standIn) {}

  private final @Nullable Route[] routes = new Route[SLOTS];
  private final Map<Long, Route> all = new ConcurrentHashMap<>();
  private final boolean critical;
  private final boolean annotated;

  Targets(boolean critical, boolean annotated) {
    this.critical = critical;
    this.annotated = annotated;
  }

  /** Returns the function to call. One that the linker will refuse is left for it to refuse. */
  @Nullable MemorySegment route(@Nullable MemorySegment function) {
    if (function == null || !function.isNative()) {
      return function;
    }
    long address = function.address();
    int slot = (int) ((address * 0x9e3779b97f4a7c15L) >>> 56);
    Route route = routes[slot];
    if (route == null || route.address != address) {
      route = find(address);
      routes[slot] = route;
    }
    if (route.target != null) {
      route.target.before();
    }
    return route.standIn != null ? route.standIn : function;
  }

  private Route find(long address) {
    Route route = all.get(address);
    if (route == null) {
      int api = HiptraceHooks.classify(address);
      long redirected = HiptraceHooks.redirect(address);
      boolean isLeftAlone = api == HiptraceHooks.SYSTEM_FUNCTION || redirected != address;
      route =
          new Route(
              address,
              isLeftAlone ? null : new Target(address, api > 0, critical, annotated),
              redirected == address ? null : MemorySegment.ofAddress(redirected));
      if (all.size() < SLOTS * SLOTS) {
        all.put(address, route);
      }
    }
    return route;
  }
}
