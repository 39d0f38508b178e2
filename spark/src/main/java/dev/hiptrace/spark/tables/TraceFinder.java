package dev.hiptrace.spark.tables;

import dev.hiptrace.spark.copy.FileSystems;
import dev.hiptrace.trace.Trace;
import dev.hiptrace.trace.encoding.Excerpts;
import dev.hiptrace.trace.encoding.Layout;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Finds traces for the driver, which reads only each one's status and its first definitions. */
final class TraceFinder {
  /** Object stores answer slowly, but many questions at once. */
  private static final int THREADS = 16;

  /** The facts about the process come first. */
  private static final int DEFINITION_BYTES = 64 << 10;

  private static final Pattern PART = Pattern.compile("(.*?)(?:\\.(\\d{1,18}))?");

  private record Folder(FileSystem files, Path path) {}

  /** A folder is a trace, or else has folders to look into. */
  private record Visit(List<StoredTrace> traces, List<Folder> below) {}

  private TraceFinder() {}

  /** Takes patterns as Hadoop does. Returns each trace once, in the order of their paths. */
  static List<StoredTrace> below(List<String> patterns, Configuration hadoop) throws IOException {
    Map<String, StoredTrace> traces = new TreeMap<>();
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      for (String pattern : patterns) {
        List<StoredTrace> found = search(matching(pattern.strip(), hadoop), pool);
        if (found.isEmpty()) {
          throw new FileNotFoundException("no trace in " + pattern);
        }
        found.forEach(trace -> traces.put(trace.folder().toString(), trace));
      }
    } catch (ExecutionException e) {
      throw new IOException("cannot look for traces (" + e.getCause() + ")", e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while looking for traces");
    } finally {
      pool.shutdownNow();
    }
    return List.copyOf(traces.values());
  }

  private static List<Folder> matching(String pattern, Configuration hadoop) throws IOException {
    Path path = new Path(pattern);
    FileSystem files = FileSystems.withoutChecksumFiles(path.getFileSystem(hadoop));
    FileStatus[] matches = files.globStatus(path);
    if (matches == null) {
      throw new FileNotFoundException(files.makeQualified(path) + " does not exist");
    }
    return folders(files, List.of(matches));
  }

  private static List<Folder> folders(FileSystem files, List<FileStatus> entries) {
    return entries.stream()
        .filter(FileStatus::isDirectory)
        .map(entry -> new Folder(files, entry.getPath()))
        .toList();
  }

  private static List<StoredTrace> search(List<Folder> tops, ExecutorService pool)
      throws ExecutionException, InterruptedException {
    List<StoredTrace> traces = new ArrayList<>();
    for (List<Folder> level = tops; !level.isEmpty(); ) {
      List<Future<Visit>> visits =
          level.stream().map(folder -> pool.submit(() -> visit(folder))).toList();
      level = new ArrayList<>();
      for (Future<Visit> visit : visits) {
        traces.addAll(visit.get().traces);
        level.addAll(visit.get().below);
      }
    }
    return traces;
  }

  private static Visit visit(Folder folder) throws IOException {
    List<FileStatus> entries = list(folder.files, folder.path);
    return entries.stream().anyMatch(TraceFinder::belongsToATrace)
        ? new Visit(List.of(describe(folder.files, folder.path)), List.of())
        : new Visit(List.of(), folders(folder.files, entries));
  }

  private static List<FileStatus> list(FileSystem files, Path folder) throws IOException {
    try {
      return List.of(files.listStatus(folder));
    } catch (FileNotFoundException deletedMeanwhile) {
      return List.of();
    }
  }

  private static boolean belongsToATrace(FileStatus entry) {
    String name = entry.getPath().getName();
    return entry.isDirectory()
        ? Excerpts.FOLDER_NAME.matcher(name).matches()
        : name.equals(Layout.STATUS_FILE) || name.equals(Layout.DEFINITIONS_FILE);
  }

  private static StoredTrace describe(FileSystem files, Path folder) throws IOException {
    // Before the queues are listed, so that it counts no records that they lack.
    byte[] status = readStatus(files, new Path(folder, Layout.STATUS_FILE));
    if (status.length < Layout.STATUS_BYTES) {
      status = readStatus(files, new Path(folder, Layout.SPARE_STATUS_FILE));
    }
    try (LocalFiles local = new LocalFiles(files, folder)) {
      local.fetch(Layout.DEFINITIONS_FILE, DEFINITION_BYTES);
      Trace trace = local.open(status);
      boolean finished = trace.state() == Trace.State.FINISHED;
      return new StoredTrace(
          folder.toUri(),
          status,
          queues(files, folder),
          new StoredTrace.Times(trace.toEpochNs(0), trace.startNs(), trace.endNs(), finished),
          "");
    } catch (LocalFiles.UnreadableException e) {
      return StoredTrace.unreadable(folder.toUri(), String.valueOf(e.getMessage()));
    }
  }

  private static byte[] readStatus(FileSystem files, Path file) throws IOException {
    try (InputStream in = new StoredFile(files, file, Layout.STATUS_BYTES)) {
      return in.readAllBytes();
    }
  }

  private static List<StoredTrace.Queue> queues(FileSystem files, Path trace) throws IOException {
    Map<Integer, Path> folders = new TreeMap<>();
    for (FileStatus entry : list(files, trace)) {
      Matcher name = Excerpts.FOLDER_NAME.matcher(entry.getPath().getName());
      if (entry.isDirectory() && name.matches()) {
        folders.put(Integer.valueOf(name.group(1)), entry.getPath());
      }
    }
    List<StoredTrace.Queue> queues = new ArrayList<>();
    for (Path folder : folders.values()) {
      // Of two files, the one with the longer name is a spare copy.
      queueFileSizes(files, folder).entrySet().stream()
          .min(Comparator.comparingInt(file -> file.getKey().length()))
          .map(
              file ->
                  new StoredTrace.Queue(folder.getName() + "/" + file.getKey(), file.getValue()))
          .ifPresent(queues::add);
    }
    return queues;
  }

  private static Map<String, Long> queueFileSizes(FileSystem files, Path folder)
      throws IOException {
    Map<String, Long> sizes = new TreeMap<>();
    for (FileStatus entry : list(files, folder)) {
      Matcher part = PART.matcher(entry.getPath().getName());
      if (entry.isFile() && part.matches() && Excerpts.FILE_NAME.matcher(part.group(1)).matches()) {
        long beginBytes = part.group(2) == null ? 0 : Long.parseLong(part.group(2));
        sizes.merge(part.group(1), beginBytes + entry.getLen(), Math::max);
      }
    }
    return sizes;
  }
}
