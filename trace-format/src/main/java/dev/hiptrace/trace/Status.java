package dev.hiptrace.trace;

import static java.util.Map.entry;

import dev.hiptrace.trace.encoding.Layout;
import dev.hiptrace.trace.encoding.StatusWord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** One reading of a trace's {@code status} file. */
final class Status {
  private static final Map<StatusWord, String> LEFT_OUT =
      new EnumMap<>(
          Map.ofEntries(
              entry(
                  StatusWord.LEFT_OUT_NAMES,
                  "names of kernels, files and functions, and notices, left out of a full table"),
              entry(StatusWord.LEFT_OUT_PATHS, "frames and paths left out of a full table"),
              entry(StatusWord.LEFT_OUT_NESTINGS, "nestings of ranges left out of a full table"),
              entry(StatusWord.LEFT_OUT_NOTICES, "notices left out after too many others"),
              entry(
                  StatusWord.LEFT_OUT_PUSHED_RANGES,
                  "ranges left out because too many were open on their thread"),
              entry(
                  StatusWord.LEFT_OUT_STARTED_RANGES,
                  "started ranges left out because too many were open, or their id was in use"),
              entry(
                  StatusWord.LEFT_OUT_EXTERNAL_IDS,
                  "external ids left out because too many were pushed on their thread"),
              entry(
                  StatusWord.LEFT_OUT_NVTX_STRINGS,
                  "registered NVTX strings left out of a full table"),
              entry(
                  StatusWord.LEFT_OUT_PAUSED_THREADS,
                  "pauses and resumes of single threads ignored because there were too many"),
              entry(
                  StatusWord.LEFT_OUT_ALLOCATIONS,
                  "allocations left out of the full map that tells which way a copy goes"),
              entry(
                  StatusWord.LEFT_OUT_CONTEXTS,
                  "contexts left out because too many, or too much text, were open on their thread"),
              entry(
                  StatusWord.LEFT_OUT_CONTEXT_ENDS,
                  "keys or values of contexts cut to their first 256 characters"),
              entry(
                  StatusWord.LEFT_OUT_CONTEXTS_IN_USE,
                  "contexts left out because those of recent launches took too much memory"),
              entry(
                  StatusWord.LEFT_OUT_HAND_OVERS,
                  "tasks taken out of a pool's queue unseen, so that other runs of the same object may have their contexts"),
              entry(StatusWord.LEFT_OUT_SAMPLES, "samples of host threads left out at a limit"),
              entry(
                  StatusWord.LEFT_OUT_SAMPLE_PATHS,
                  "frames and paths of host samples left out of a full table"),
              entry(
                  StatusWord.LEFT_OUT_COUNTER_SAMPLES,
                  "samples of GPU counters left out because they were not collected in time")));

  private final ByteBuffer words;
  private final boolean writerAlive;

  private Status(ByteBuffer words, boolean writerAlive) {
    this.words = words;
    this.writerAlive = writerAlive;
  }

  static boolean isPresentIn(Path folder) {
    return Files.isRegularFile(folder.resolve(Layout.STATUS_FILE))
        && Files.isRegularFile(folder.resolve(Layout.DEFINITIONS_FILE));
  }

  /** Empty unless the folder has a trace's status file that can be read. */
  static Optional<Status> readIfAny(Path folder) {
    try {
      return Files.isRegularFile(folder.resolve(Layout.STATUS_FILE))
          ? Optional.of(read(folder))
          : Optional.empty();
    } catch (IOException foreign) {
      return Optional.empty();
    }
  }

  /** Synchronized because Java refuses a second lock on a file, even a shared one. */
  static synchronized Status read(Path folder) throws IOException {
    ByteBuffer words = Layout.buffer(Layout.STATUS_BYTES);
    try (FileChannel channel = FileChannel.open(folder.resolve(Layout.STATUS_FILE))) {
      // The lock comes first: what a writer that is gone has left is final.
      Status status = new Status(words, isLocked(channel));
      channel.read(words, 0);
      Path spare = folder.resolve(Layout.SPARE_STATUS_FILE);
      if (words.hasRemaining() && Files.isRegularFile(spare)) {
        try (FileChannel whole = FileChannel.open(spare)) {
          whole.read(words.clear(), 0);
        }
      }
      if (words.hasRemaining() || status.get(StatusWord.MAGIC) != Layout.MAGIC) {
        throw new TraceException(folder + " is not a trace, or its status file is damaged");
      }
      long version = status.get(StatusWord.VERSION);
      if (version < 1 || version > Layout.VERSION) {
        throw new TraceException(
            folder
                + " has format version "
                + Long.toUnsignedString(version)
                + ", and this release reads up to version "
                + Layout.VERSION
                + "; use a newer hiptrace");
      }
      return status;
    }
  }

  /** The traced process holds a lock on the file for as long as it lives. */
  private static boolean isLocked(FileChannel channel) {
    try (FileLock lock = channel.tryLock(0, 1, true)) {
      return lock == null;
    } catch (IOException noLocksOnThisFileSystem) {
      return false;
    }
  }

  long get(StatusWord word) {
    return words.getLong(word.offset());
  }

  Trace.State state() {
    if (get(StatusWord.ENDED) != 0) {
      return Trace.State.FINISHED;
    }
    return writerAlive ? Trace.State.RUNNING : Trace.State.DIED;
  }

  /** The losses and anomalies that the traced process counted. */
  void report(Consumer<? super TraceRecord> listener) {
    counted(StatusWord.LOST_BUFFER_FULL, Lost.Cause.BUFFER_FULL, listener);
    counted(StatusWord.LOST_NEVER_REPORTED, Lost.Cause.NEVER_REPORTED, listener);
    counted(StatusWord.LOST_BY_RUNTIME, Lost.Cause.DROPPED_BY_RUNTIME, listener);
    if (get(StatusWord.GAP_BEFORE_HOOK) != 0) {
      listener.accept(new Lost(Lost.Cause.BEFORE_HOOK, OptionalLong.empty()));
    }
    if (get(StatusWord.GAP_CUT_SHORT) != 0) {
      listener.accept(new Lost(Lost.Cause.CUT_SHORT, OptionalLong.empty()));
    }
    anomaly(StatusWord.UNBALANCED_POPS, "pops or stops with nothing open", listener);
    anomaly(StatusWord.TABLE_OVERFLOWS, "names, paths or ranges left out at a limit", listener);
    LEFT_OUT.forEach((word, what) -> anomaly(word, what, listener));
    anomaly(
        StatusWord.OPS_WITHOUT_DURATION,
        "ops shown as 0 ns because the runtime reported them as ending before they began",
        listener);
    anomaly(StatusWord.OPS_WITHOUT_CALL, "ops whose launching call is not known", listener);
  }

  private void counted(StatusWord word, Lost.Cause cause, Consumer<? super TraceRecord> listener) {
    if (get(word) != 0) {
      listener.accept(new Lost(cause, OptionalLong.of(get(word))));
    }
  }

  private void anomaly(StatusWord word, String what, Consumer<? super TraceRecord> listener) {
    if (get(word) != 0) {
      listener.accept(new Notice(what + ": " + get(word)));
    }
  }
}
