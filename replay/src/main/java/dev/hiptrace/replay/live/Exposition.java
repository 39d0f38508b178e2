package dev.hiptrace.replay.live;

import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Prometheus's text format. */
final class Exposition {
  /** The series of one metric, which must stand together. Labels are names and values in turn. */
  static final class Family {
    private final String name;
    private final StringBuilder text = new StringBuilder();

    private Family(String name, String help) {
      this.name = name;
      text.append("# HELP ").append(name).append(' ').append(help).append('\n');
      text.append("# TYPE ").append(name);
      text.append(name.endsWith("_total") ? " counter\n" : " gauge\n");
    }

    void add(long value, String... labels) {
      add(Long.toString(value), labels);
    }

    void addSeconds(long ns, String... labels) {
      add(Units.seconds(ns), labels);
    }

    private void add(String value, String... labels) {
      String pairs =
          IntStream.range(0, labels.length / 2)
              .mapToObj(i -> labels[2 * i] + "=\"" + escaped(labels[2 * i + 1]) + '"')
              .collect(joining(",", "{", "}"));
      text.append(name).append(labels.length == 0 ? "" : pairs);
      text.append(' ').append(value).append('\n');
    }

    private static String escaped(String value) {
      return Text.printable(value).replace("\\", "\\\\").replace("\"", "\\\"");
    }
  }

  private final List<StringBuilder> parts = new ArrayList<>();

  void comment(String line) {
    parts.add(new StringBuilder("# ").append(Text.printable(line)).append('\n'));
  }

  /** It is a counter if its name ends in {@code _total}, and else a gauge. */
  Family family(String name, String help) {
    Family family = new Family("hiptrace_" + name, help);
    parts.add(family.text);
    return family;
  }

  @Override
  public String toString() {
    return String.join("", parts);
  }
}
