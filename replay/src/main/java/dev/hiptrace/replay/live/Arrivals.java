package dev.hiptrace.replay.live;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.encoding.Layout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the JVMs that join a job, without opening the others' traces again. */
final class Arrivals {
  private static final int MAX_DEPTH = 8;

  private final Job job;
  private final List<Path> roots;
  private final Set<Path> known = new HashSet<>();

  Arrivals(Job job, List<Path> roots) throws IOException {
    this.job = job;
    this.roots = roots;
    for (Jvm jvm : job.jvms()) {
      known.add(jvm.trace().folder().toRealPath());
    }
  }

  /** Those that have appeared since the last call. */
  List<Jvm> find() {
    List<Jvm> found = new ArrayList<>();
    for (Path root : roots) {
      try (Stream<Path> files = Files.walk(root, MAX_DEPTH, FileVisitOption.FOLLOW_LINKS)) {
        for (Path status : files.filter(file -> file.endsWith(Layout.STATUS_FILE)).toList()) {
          open(status.resolveSibling("").toRealPath(), found);
        }
      } catch (IOException | UncheckedIOException filesCameAndWent) {
        // The next call looks again.
      }
    }
    return found;
  }

  /** A trace that is still being made has not described its process, and is tried again. */
  private void open(Path folder, List<Jvm> found) {
    if (!known.contains(folder)) {
      for (Trace trace : Trace.find(folder, unused -> {})) {
        if (trace.process().containsKey("epochOffsetNs") && known.add(trace.folder())) {
          job.admit(trace).ifPresent(found::add);
        }
      }
    }
  }
}
