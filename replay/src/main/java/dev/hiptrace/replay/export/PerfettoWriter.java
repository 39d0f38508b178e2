package dev.hiptrace.replay.export;

import com.google.protobuf.CodedOutputStream;
import dev.hiptrace.replay.schema.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes Perfetto's track events. Constants are named after its schema's messages and fields. */
final class PerfettoWriter {
  private static final int TRACE_PACKET = 1;

  private static final int PACKET_TIMESTAMP = 8;
  private static final int PACKET_SEQUENCE_ID = 10;
  private static final int PACKET_TRACK_EVENT = 11;
  private static final int PACKET_INTERNED_DATA = 12;
  private static final int PACKET_SEQUENCE_FLAGS = 13;
  private static final int PACKET_TRACK_DESCRIPTOR = 60;
  private static final int INCREMENTAL_STATE_CLEARED = 1;
  private static final int NEEDS_INCREMENTAL_STATE = 2;

  private static final int TRACK_UUID = 1;
  private static final int TRACK_NAME = 2;
  private static final int TRACK_PROCESS = 3;
  private static final int TRACK_PARENT_UUID = 5;
  private static final int TRACK_COUNTER = 8;
  private static final int PROCESS_PID = 1;
  private static final int PROCESS_NAME = 6;
  private static final int COUNTER_UNIT = 3;
  private static final int COUNTER_UNIT_NAME = 6;
  private static final int UNIT_SIZE_BYTES = 3;

  private static final int EVENT_CATEGORY_IIDS = 3;
  private static final int EVENT_DEBUG_ANNOTATIONS = 4;
  private static final int EVENT_TYPE = 9;
  private static final int EVENT_NAME_IID = 10;
  private static final int EVENT_TRACK_UUID = 11;
  private static final int EVENT_COUNTER_VALUE = 30;
  private static final int EVENT_DOUBLE_COUNTER_VALUE = 44;
  private static final int EVENT_FLOW_IDS = 47;
  private static final int TYPE_SLICE_BEGIN = 1;
  private static final int TYPE_SLICE_END = 2;
  private static final int TYPE_INSTANT = 3;
  private static final int TYPE_COUNTER = 4;

  private static final int ANNOTATION_NAME_IID = 1;
  private static final int ANNOTATION_INT_VALUE = 4;
  private static final int ANNOTATION_POINTER_VALUE = 7;
  private static final int ANNOTATION_STRING_VALUE_IID = 17;

  private static final int INTERNED_EVENT_CATEGORIES = 1;
  private static final int INTERNED_EVENT_NAMES = 2;
  private static final int INTERNED_ANNOTATION_NAMES = 3;
  private static final int INTERNED_ANNOTATION_STRING_VALUES = 29;
  private static final int INTERNED_IID = 1;
  private static final int INTERNED_TEXT = 2;

  /** Past this, the tables of texts start afresh. */
  private static final int MAX_INTERNED_CHARS = 16 << 20;

  private static final int ENTRY_OVERHEAD_CHARS = 64;

  private record Interned(int table, String text) {}

  private final CodedOutputStream out;
  private final Map<Interned, Integer> iids = new HashMap<>();
  private @Nullable Proto newTexts;
  private int internedChars = MAX_INTERNED_CHARS;
  private long tracks;

  /** A slice or an instant that is being put together. Finish one before starting the next. */
  final class Event {
    private final Proto fields = new Proto();

    private Event(String category, String name) {
      fields.varint(EVENT_CATEGORY_IIDS, intern(INTERNED_EVENT_CATEGORIES, category));
      fields.varint(EVENT_NAME_IID, intern(INTERNED_EVENT_NAMES, name));
    }

    /** Leaves out a value that is not known. */
    Event with(String name, @Nullable Object value) {
      Object known = Values.orNull(value);
      if (known instanceof Long number) {
        annotate(name, ANNOTATION_INT_VALUE, number);
      } else if (known != null) {
        annotate(
            name,
            ANNOTATION_STRING_VALUE_IID,
            intern(INTERNED_ANNOTATION_STRING_VALUES, known.toString()));
      }
      return this;
    }

    void withPointer(String name, long value) {
      annotate(name, ANNOTATION_POINTER_VALUE, value);
    }

    /** Arrows join the events that have the same id, in time order. */
    void withFlow(long id) {
      fields.fixed64(EVENT_FLOW_IDS, id);
    }

    private void annotate(String name, int field, long value) {
      fields.message(
          EVENT_DEBUG_ANNOTATIONS,
          new Proto()
              .varint(ANNOTATION_NAME_IID, intern(INTERNED_ANNOTATION_NAMES, name))
              .varint(field, value));
    }

    void slice(long track, long beginNs, long endNs) {
      write(TYPE_SLICE_BEGIN, track, beginNs, fields);
      write(TYPE_SLICE_END, track, endNs, new Proto());
    }

    void instant(long track, long timeNs) {
      write(TYPE_INSTANT, track, timeNs, fields);
    }
  }

  PerfettoWriter(OutputStream stream) {
    out = CodedOutputStream.newInstance(stream, 1 << 16);
    forgetTextsIfFull();
  }

  Event event(String category, String name) {
    forgetTextsIfFull();
    return new Event(category, name);
  }

  long processTrack(int pid, String name) {
    return track(
        new Proto()
            .message(
                TRACK_PROCESS, new Proto().varint(PROCESS_PID, pid).string(PROCESS_NAME, name)));
  }

  long track(long parent, String name) {
    return track(child(parent, name));
  }

  long bytesTrack(long parent, String name) {
    return track(
        child(parent, name)
            .message(TRACK_COUNTER, new Proto().varint(COUNTER_UNIT, UNIT_SIZE_BYTES)));
  }

  void count(long track, long timeNs, long value) {
    write(TYPE_COUNTER, track, timeNs, new Proto().varint(EVENT_COUNTER_VALUE, value));
  }

  long counterTrack(long parent, String name, String unit) {
    return track(
        child(parent, name).message(TRACK_COUNTER, new Proto().string(COUNTER_UNIT_NAME, unit)));
  }

  void measure(long track, long timeNs, double value) {
    write(TYPE_COUNTER, track, timeNs, new Proto().real(EVENT_DOUBLE_COUNTER_VALUE, value));
  }

  void flush() throws IOException {
    out.flush();
  }

  private static Proto child(long parent, String name) {
    return new Proto().varint(TRACK_PARENT_UUID, parent).string(TRACK_NAME, name);
  }

  private long track(Proto descriptor) {
    write(new Proto().message(PACKET_TRACK_DESCRIPTOR, descriptor.varint(TRACK_UUID, ++tracks)));
    return tracks;
  }

  private void forgetTextsIfFull() {
    if (internedChars >= MAX_INTERNED_CHARS) {
      iids.clear();
      internedChars = 0;
      write(new Proto().varint(PACKET_SEQUENCE_FLAGS, INCREMENTAL_STATE_CLEARED));
    }
  }

  private int intern(int table, String text) {
    return iids.computeIfAbsent(
        new Interned(table, text),
        unused -> {
          int iid = iids.size() + 1;
          internedChars += text.length() + ENTRY_OVERHEAD_CHARS;
          newTexts = newTexts == null ? new Proto() : newTexts;
          newTexts.message(
              table, new Proto().varint(INTERNED_IID, iid).string(INTERNED_TEXT, text));
          return iid;
        });
  }

  private void write(int type, long track, long timeNs, Proto event) {
    Proto packet =
        new Proto()
            .varint(PACKET_TIMESTAMP, Math.max(0, timeNs))
            .varint(PACKET_SEQUENCE_FLAGS, NEEDS_INCREMENTAL_STATE)
            .message(
                PACKET_TRACK_EVENT, event.varint(EVENT_TYPE, type).varint(EVENT_TRACK_UUID, track));
    if (newTexts != null) {
      packet.message(PACKET_INTERNED_DATA, newTexts);
      newTexts = null;
    }
    write(packet);
  }

  private void write(Proto packet) {
    try {
      out.writeByteArray(TRACE_PACKET, packet.varint(PACKET_SEQUENCE_ID, 1).toBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
