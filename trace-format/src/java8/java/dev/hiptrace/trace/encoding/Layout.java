package dev.hiptrace.trace.encoding;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/** The files of a trace folder and their fixed sizes. All numbers are little-endian. */
public final class Layout {
  public static final int VERSION = 2;

  /** "HIPTRACE" in ASCII. */
  public static final long MAGIC = 0x4543415254504948L;

  public static final int STATUS_BYTES = 4096;
  public static final int CHUNK_BYTES = 64 << 10;
  public static final int CHUNK_HEADER_BYTES = 64;
  public static final int MAX_CHUNKS = 16384;
  public static final int MAX_FIELDS = 32;
  public static final int MAX_TEXT_BYTES = 8192;
  public static final int MAX_PATH_FRAMES = 1024;

  /** How many earlier records, each of another kind, a chunk's deltas can refer to. */
  public static final int DELTA_SLOTS = 32;

  /** Record kinds from here up are API calls: this plus the id of the call's signature. */
  public static final int FIRST_API_KIND = 8;

  /** No signature has the id zero, so this kind is free to announce a change of context. */
  public static final int CONTEXT_KIND = 8;

  /** How many contexts a chunk can return to without repeating their text. */
  public static final int CONTEXT_SLOTS = 32;

  /** A path's id plus this is its {@code scopeId}. */
  public static final long FIRST_SCOPE_ID = 1L << 32;

  public static final String STATUS_FILE = "status";

  /** In a copy that is still being made, this is whole while the status file is being replaced. */
  public static final String SPARE_STATUS_FILE = "status.spare";

  public static final String DEFINITIONS_FILE = "definitions";
  public static final String RINGS_FILE = "rings";
  public static final String QUEUE_PREFIX = "queue-";

  private Layout() {}

  public static int deltaSlot(int kind) {
    return kind < FIRST_API_KIND ? kind : FIRST_API_KIND + kind % (DELTA_SLOTS - FIRST_API_KIND);
  }

  public static Path queueFolder(Path trace, int number) {
    return trace.resolve(QUEUE_PREFIX + number);
  }

  public static ByteBuffer buffer(int capacityBytes) {
    return ByteBuffer.allocate(capacityBytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
