package dev.hiptrace.replay.export;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads an export back as Perfetto would: it sorts by time, and an end closes the innermost slice.
 */
final class PerfettoTrace {
  record Slice(
      String track,
      String category,
      String name,
      long beginNs,
      long endNs,
      List<Long> flows,
      Map<String, String> texts) {}

  private record Event(long timeNs, UnknownFieldSet fields) {}

  final List<Slice> slices = new ArrayList<>();
  final List<String> processes = new ArrayList<>();
  final Set<Long> pids = new HashSet<>();
  final List<Long> counts = new ArrayList<>();
  final Map<String, Map<Long, Double>> measures = new HashMap<>();
  final List<ByteString> trackEvents = new ArrayList<>();

  private final Map<Long, String> tracks = new HashMap<>();
  private final Map<List<Long>, String> interned = new HashMap<>();

  PerfettoTrace(Path file) throws IOException {
    List<Event> events = new ArrayList<>();
    for (UnknownFieldSet packet :
        messages(UnknownFieldSet.parseFrom(Files.readAllBytes(file)), 1)) {
      for (UnknownFieldSet track : messages(packet, 60)) {
        tracks.put(number(track, 1), text(track, 2));
        assertThat(tracks.keySet()).containsAll(track.getField(5).getVarintList());
        for (UnknownFieldSet process : messages(track, 3)) {
          pids.add(number(process, 1));
          processes.add(text(process, 6));
        }
      }
      for (UnknownFieldSet tables : messages(packet, 12)) {
        for (int table : tables.asMap().keySet()) {
          messages(tables, table)
              .forEach(
                  entry -> interned.put(List.of((long) table, number(entry, 1)), text(entry, 2)));
        }
      }
      trackEvents.addAll(packet.getField(11).getLengthDelimitedList());
      messages(packet, 11).forEach(event -> events.add(new Event(number(packet, 8), event)));
    }
    events.sort(Comparator.comparingLong(Event::timeNs));
    Map<Long, Deque<Event>> open = new HashMap<>();
    for (Event event : events) {
      Deque<Event> stack = open.computeIfAbsent(number(event.fields, 11), _ -> new ArrayDeque<>());
      switch ((int) number(event.fields, 9)) {
        case 1 -> stack.push(event);
        case 2 -> add(stack.pop(), event.timeNs);
        case 3 -> add(event, event.timeNs);
        default -> count(event);
      }
    }
    assertThat(open.values()).allMatch(Deque::isEmpty);
  }

  private void count(Event event) {
    if (event.fields.hasField(30)) {
      counts.add(number(event.fields, 30));
    } else {
      measures
          .computeIfAbsent(
              requireNonNull(tracks.get(number(event.fields, 11))), _ -> new HashMap<>())
          .put(
              event.timeNs,
              Double.longBitsToDouble(event.fields.getField(44).getFixed64List().getFirst()));
    }
  }

  private void add(Event begin, long endNs) throws IOException {
    Map<String, String> texts = new HashMap<>();
    for (UnknownFieldSet annotation : messages(begin.fields, 4)) {
      if (annotation.hasField(17)) {
        texts.put(lookUp(3, number(annotation, 1)), lookUp(29, number(annotation, 17)));
      }
    }
    slices.add(
        new Slice(
            requireNonNull(tracks.get(number(begin.fields, 11))),
            lookUp(1, number(begin.fields, 3)),
            lookUp(2, number(begin.fields, 10)),
            begin.timeNs,
            endNs,
            begin.fields.getField(47).getFixed64List(),
            texts));
  }

  List<Slice> slices(String category) {
    return slices.stream().filter(slice -> slice.category.equals(category)).toList();
  }

  private String lookUp(long table, long iid) {
    return requireNonNull(interned.get(List.of(table, iid)));
  }

  private static List<UnknownFieldSet> messages(UnknownFieldSet message, int field)
      throws IOException {
    List<UnknownFieldSet> messages = new ArrayList<>();
    for (ByteString bytes : message.getField(field).getLengthDelimitedList()) {
      messages.add(UnknownFieldSet.parseFrom(bytes));
    }
    return messages;
  }

  private static long number(UnknownFieldSet message, int field) {
    return message.getField(field).getVarintList().getFirst();
  }

  private static String text(UnknownFieldSet message, int field) {
    return message.getField(field).getLengthDelimitedList().stream()
        .map(ByteString::toStringUtf8)
        .collect(joining());
  }
}
