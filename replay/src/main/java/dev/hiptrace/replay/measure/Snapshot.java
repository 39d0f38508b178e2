package dev.hiptrace.replay.measure;

import dev.hiptrace.replay.measure.Resources.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The resources that were alive at one moment. The moment can move on at no cost while a trace is
 * read, because only what has been released since is kept.
 */
public final class Snapshot {
  private final List<Resource> releasedSince = new ArrayList<>();
  private long timeNs;

  public Snapshot(long timeNs) {
    this.timeNs = timeNs;
  }

  /** The time must not lie before a release that has been noted. */
  public void moveTo(long laterNs) {
    timeNs = laterNs;
    releasedSince.clear();
  }

  public void noteRelease(Resource resource, long releasedNs) {
    if (resource.createdNs() <= timeNs && releasedNs >= timeNs) {
      releasedSince.add(resource);
    }
  }

  public long timeNs() {
    return timeNs;
  }

  /** Takes what was still alive at the trace's end. */
  public Stream<Resource> alive(List<Resource> unreleased) {
    return Stream.concat(
        releasedSince.stream(), unreleased.stream().filter(one -> one.createdNs() <= timeNs));
  }
}
