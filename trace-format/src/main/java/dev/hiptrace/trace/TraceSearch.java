package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Layout;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the traces below a folder, however they were copied there, and names what it leaves out.
 */
final class TraceSearch {
  /** What the agent calls a JVM's folder: host, pid and time. */
  private static final Pattern TRACE_NAME = Pattern.compile(".*-\\d+-\\d{8}T\\d{6}(-\\d+)?");

  /** A zip from macOS repeats its folders under this one, with only attributes in them. */
  private static final String ARCHIVE_SHADOW = "__MACOSX";

  /** Something that may have been a trace, though nothing in it proves that. */
  static final class Doubt extends IOException {
    private static final long serialVersionUID = 1;

    private Doubt(String message) {
      super(message);
    }
  }

  private final Consumer<? super IOException> failures;
  private final List<Trace> traces = new ArrayList<>();
  private final Set<Object> visited = new HashSet<>();

  private TraceSearch(Consumer<? super IOException> failures) {
    this.failures = failures;
  }

  static List<Trace> below(Path folder, Consumer<? super IOException> failures) {
    TraceSearch search = new TraceSearch(failures);
    if (Files.isDirectory(folder)) {
      search.visit(folder);
    } else {
      failures.accept(
          new TraceException(
              folder
                  + (Files.exists(folder)
                      ? " is a file; a trace is a folder"
                      : " does not exist")));
    }
    return search.traces;
  }

  /** Returns whether the folder is accounted for, by a trace or by a failure. */
  private boolean visit(Path folder) {
    try {
      if (!visited.add(identityOf(folder))) {
        return true;
      }
      if (Status.isPresentIn(folder)) {
        traces.add(new Trace(folder));
        return true;
      }
      if (isBeingMade(folder)) {
        return true;
      }
      if (hasPartOfATrace(folder)) {
        throw new TraceException(folder + " is part of a trace, but lacks " + lacking(folder));
      }
      boolean accounted = false;
      for (Path entry : entries(folder)) {
        accounted |= visitEntry(folder, entry);
      }
      if (!accounted && TRACE_NAME.matcher(String.valueOf(folder.getFileName())).matches()) {
        throw new Doubt(folder + " is named like a trace, but lacks " + lacking(folder));
      }
      return accounted;
    } catch (IOException e) {
      failures.accept(e);
      return true;
    }
  }

  private boolean visitEntry(Path folder, Path entry) {
    try {
      return Files.readAttributes(entry, BasicFileAttributes.class).isDirectory()
          && !entry.endsWith(ARCHIVE_SHADOW)
          && !isLinkToAFolderFurtherUp(folder, entry)
          && visit(entry);
    } catch (IOException e) {
      if (Files.isSymbolicLink(entry)) {
        failures.accept(new Doubt(entry + " is a link that leads nowhere"));
      } else if (e instanceof NoSuchFileException) {
        return false;
      } else {
        failures.accept(e);
      }
      return true;
    }
  }

  /** A folder reached through {@code /proc/PID/root}, as in a container, has no real path here. */
  private static Object identityOf(Path folder) throws IOException {
    Object inode = Files.readAttributes(folder, BasicFileAttributes.class).fileKey();
    return inode != null ? inode : folder.toRealPath();
  }

  /** Following one would bring in other jobs' traces. */
  private static boolean isLinkToAFolderFurtherUp(Path folder, Path entry) throws IOException {
    if (!Files.isSymbolicLink(entry)) {
      return false;
    }
    for (Path above = folder; !Files.isSameFile(above, entry); above = above.resolve("..")) {
      if (Files.isSameFile(above, above.resolve(".."))) {
        return false;
      }
    }
    return true;
  }

  private static List<Path> entries(Path folder) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
      stream.forEach(entries::add);
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    Collections.sort(entries);
    return entries;
  }

  /** The agent makes {@code definitions} last. */
  private static boolean isBeingMade(Path folder) {
    return Status.readIfAny(folder)
        .filter(status -> status.state() == Trace.State.RUNNING)
        .isPresent();
  }

  /** By content, since other programs have files with these names too. */
  private static boolean hasPartOfATrace(Path folder) throws IOException {
    if (Status.readIfAny(folder).isPresent()) {
      return true;
    }
    if (Files.isRegularFile(folder.resolve(Layout.DEFINITIONS_FILE))) {
      Definitions definitions = new Definitions(folder, Layout.VERSION);
      definitions.readNew();
      if (definitions.count() > 0) {
        return true;
      }
    }
    try (QueueFile queue = new QueueSeries.Live(folder).openAfter(0)) {
      return queue != null;
    }
  }

  private static String lacking(Path folder) {
    List<String> names =
        Stream.of(Layout.STATUS_FILE, Layout.DEFINITIONS_FILE)
            .filter(name -> !Files.isRegularFile(folder.resolve(name)))
            .toList();
    return (names.size() == 1 ? "the file " : "the files ") + String.join(" and ", names);
  }
}
