package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Folds a call tree for a terminal: a run of frames that never branches becomes one line. */
final class CallTreeLines {
  record Line(int indent, List<String> frames, Summary.Cost cost) {
    /** To fit, it drops what lies well below a caller, such as a binding, and then the middle. */
    String text(Set<String> callers, int maxLength) {
      int anchor =
          IntStream.range(0, frames.size())
              .filter(i -> callers.contains(frames.get(i)))
              .max()
              .orElse(frames.size());
      List<String> shown = new ArrayList<>(frames.stream().map(Text::withoutPackage).toList());
      String tail = "";
      while (join(shown, tail).length() > maxLength && shown.size() > anchor + 1) {
        shown.remove(shown.size() - 1);
        tail = " > ...";
      }
      for (int kept = shown.size() - 2;
          join(shown, tail).length() > maxLength && kept > 0;
          kept--) {
        shown.subList(1, shown.size() - kept).clear();
        shown.add(1, "...");
      }
      return join(shown, tail);
    }

    private String join(List<String> shown, String tail) {
      return "  ".repeat(indent) + String.join(" > ", shown) + tail;
    }
  }

  private CallTreeLines() {}

  static List<Line> of(List<Summary.TreeNode> nodes) {
    List<Line> lines = new ArrayList<>();
    List<Line> lineAtDepth = new ArrayList<>();
    for (Summary.TreeNode node : nodes) {
      lineAtDepth.subList(node.depth(), lineAtDepth.size()).clear();
      Line parent = lineAtDepth.isEmpty() ? null : lineAtDepth.get(lineAtDepth.size() - 1);
      Line line = parent;
      if (line == null || !line.cost.equals(node.cost())) {
        line = new Line(parent == null ? 0 : parent.indent + 1, new ArrayList<>(), node.cost());
        lines.add(line);
      }
      line.frames.add(node.frame());
      lineAtDepth.add(line);
    }
    return lines;
  }

  /** Keeps the order. A parent is never lighter than its child, so it is kept with it. */
  static List<Line> heaviest(List<Line> lines, int count) {
    return IntStream.range(0, lines.size())
        .boxed()
        .sorted(Comparator.comparing(index -> lines.get(index).cost, Summary.Cost.HEAVIEST_FIRST))
        .limit(count)
        .sorted()
        .map(lines::get)
        .toList();
  }
}
