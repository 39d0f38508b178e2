package dev.hiptrace.trace;

import dev.hiptrace.trace.encoding.Excerpts;
import dev.hiptrace.trace.encoding.Layout;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A trace's queues in order. A running process adds to them at one end, and deletes at the other.
 */
sealed interface QueueSeries {
  /** Zero if there is none. */
  int newestNumber() throws IOException;

  /** Opens the first queue with a higher number, if there is one. */
  @Nullable QueueFile openAfter(int number) throws IOException;

  /** The queues that are in the folder whenever it is asked. */
  record Live(Path folder) implements QueueSeries {
    @Override
    public int newestNumber() throws IOException {
      List<Integer> numbers = numbers();
      return numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1);
    }

    @Override
    public @Nullable QueueFile openAfter(int number) throws IOException {
      for (int next : numbers()) {
        QueueFile file =
            next > number ? QueueFile.open(Layout.queueFolder(folder, next), next) : null;
        if (file != null) {
          return file;
        }
      }
      return null;
    }

    private List<Integer> numbers() throws IOException {
      try (Stream<Path> entries = Files.list(folder)) {
        return entries
            .map(entry -> Excerpts.FOLDER_NAME.matcher(String.valueOf(entry.getFileName())))
            .filter(Matcher::matches)
            .map(name -> Integer.parseInt(name.group(1)))
            .sorted()
            .toList();
      }
    }
  }

  /** The queues as they were at one moment. They are kept open, which outlasts their deletion. */
  final class Frozen implements QueueSeries, Closeable {
    private final NavigableMap<Integer, QueueFile> files = new TreeMap<>();

    Frozen(Live live) throws IOException {
      try {
        for (int newest = live.newestNumber(); newestNumber() < newest; ) {
          QueueFile next = live.openAfter(newestNumber());
          if (next == null) {
            break;
          }
          files.put(next.number, next);
        }
        // A queue is complete once a later one exists, so only the last can still grow.
        if (!files.isEmpty()) {
          files.lastEntry().getValue().stopGrowing();
        }
      } catch (IOException e) {
        close();
        throw e;
      }
    }

    @Override
    public int newestNumber() {
      return files.isEmpty() ? 0 : files.lastKey();
    }

    @Override
    public @Nullable QueueFile openAfter(int number) {
      Map.Entry<Integer, QueueFile> next = files.higherEntry(number);
      return next == null ? null : next.getValue().fromTheStart();
    }

    @Override
    public void close() throws IOException {
      for (QueueFile file : files.values()) {
        file.close();
      }
    }
  }
}
