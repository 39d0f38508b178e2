package dev.hiptrace.replay.live;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.job.Jvm;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.encoding.Layout;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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
  List<Jvm> find() throws IOException {
    List<Jvm> found = new ArrayList<>();
    for (Path root : roots) {
      for (Path folder : traceFolders(root)) {
        open(folder, found);
      }
    }
    return found;
  }

  /** It passes over what has just been deleted, is another user's, or is a link in a circle. */
  private static List<Path> traceFolders(Path root) throws IOException {
    List<Path> folders = new ArrayList<>();
    Files.walkFileTree(
        root,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        MAX_DEPTH,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes unused) {
            try {
              if (Files.isRegularFile(folder.resolve(Layout.STATUS_FILE))) {
                folders.add(folder.toRealPath());
                return FileVisitResult.SKIP_SUBTREE;
              }
              return FileVisitResult.CONTINUE;
            } catch (IOException deleted) {
              return FileVisitResult.SKIP_SUBTREE;
            }
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException unused) {
            return FileVisitResult.CONTINUE;
          }
        });
    return folders;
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
