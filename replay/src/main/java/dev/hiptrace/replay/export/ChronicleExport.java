package dev.hiptrace.replay.export;

import dev.hiptrace.replay.job.Job;
import dev.hiptrace.replay.print.RecordFeed;
import dev.hiptrace.replay.print.RecordObjects;
import dev.hiptrace.replay.schema.Type;
import dev.hiptrace.replay.terminal.Failure;
import dev.hiptrace.replay.terminal.OutputFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;

/** A Chronicle queue with a message for each object of JSON lines, and one for each caveat. */
final class ChronicleExport {
  /** Chronicle's default makes the smallest queue look like 80 MiB. */
  private static final int BLOCK_BYTES = 16 << 20;

  private ChronicleExport() {}

  static Path write(Job job, Path folder, boolean follow) throws InterruptedException {
    for (String module : List.of("java.management", "java.naming", "jdk.unsupported")) {
      if (ModuleLayer.boot().findModule(module).isEmpty()) {
        throw new Failure(
            Failure.OTHER,
            "Chronicle Queue needs the module "
                + module
                + ", which this Java lacks; set JAVA_HOME to a whole JDK");
      }
    }
    quietenChronicle();
    try {
      requireEmpty(Files.createDirectories(folder));
      ChronicleMessages.requireRoomIn(folder);
      // A day's file would be full after 2^32 messages, which a busy JVM sends in about an hour.
      try (ChronicleQueue queue =
              ChronicleQueue.singleBuilder(folder)
                  .rollCycle(RollCycles.FAST_HOURLY)
                  .blockSize(BLOCK_BYTES)
                  .build();
          ExcerptAppender appender = queue.createAppender()) {
        ChronicleMessages messages = new ChronicleMessages(appender, folder);
        RecordFeed feed = new RecordFeed(job, new RecordObjects(job, messages));
        if (follow) {
          feed.follow(unused -> {}); // A death is among the caveats.
        } else {
          feed.asWritten();
        }
        for (String caveat : job.caveats()) {
          messages.begin("caveat");
          messages.field("text", Type.TEXT, caveat);
          messages.end();
        }
      }
      return folder;
    } catch (IOException | UncheckedIOException e) {
      throw OutputFile.cannotWrite(folder, e);
    }
  }

  /** Adding to a queue would repeat its records, and emptying it would cheat its readers. */
  private static void requireEmpty(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      if (files.findAny().isPresent()) {
        throw new Failure(
            Failure.BAD_USAGE, folder + " is not empty; delete it, or give --output a new folder");
      }
    }
  }

  private static void quietenChronicle() {
    System.setProperty("chronicle.announcer.disable", "true");
    System.setProperty("chronicle.disk.monitor.disable", "true");
    // Else it takes properties from a file of that name in the working folder.
    System.setProperty("system.properties", "/dev/null");
  }
}
