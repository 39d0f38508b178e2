package dev.hiptrace.replay.summary;

import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Folds a call tree for a terminal: a run of frames that never branches becomes one line. */
final class CallTreeLines {
  private static final String GAP = "...";

  /** Only a generated name is longer. */
  private static final int MAX_FRAME_LENGTH = 200;

  record Line(int indent, List<Summary.TreeNode> nodes, Summary.Cost cost) {
    /**
     * To fit, it drops whole frames: those of frameworks and bindings first, then the user's, from
     * the outside in. What says most is never dropped, even if the line is then too long.
     */
    String text(Set<String> callers, int maxLength) {
      int anchor = last(node -> callers.contains(node.frame()) && node.users());
      anchor = anchor >= 0 ? anchor : last(Summary.TreeNode::users);
      anchor = anchor >= 0 ? anchor : last(node -> callers.contains(node.frame()));
      List<String> shown = new ArrayList<>();
      for (Summary.TreeNode node : nodes) {
        String frame = Text.withoutPackage(node.frame());
        shown.add(Text.shorten(frame, Math.max(maxLength, MAX_FRAME_LENGTH)));
      }
      String text = join(shown);
      for (int index : dispensable(anchor, callers)) {
        if (text.length() > maxLength) {
          shown.set(index, GAP);
          text = join(shown);
        }
      }
      return text;
    }

    private int last(Predicate<Summary.TreeNode> wanted) {
      return IntStream.range(0, nodes.size())
          .filter(i -> wanted.test(nodes.get(i)))
          .max()
          .orElse(-1);
    }

    /** The last frame stays, since it names what was called. */
    private List<Integer> dispensable(int anchor, Set<String> callers) {
      return IntStream.range(0, nodes.size() - 1)
          .filter(i -> i != anchor && !isLandmark(nodes.get(i).frame(), callers))
          .boxed()
          .sorted(
              Comparator.<Integer, Boolean>comparing(i -> i < anchor && nodes.get(i).users())
                  .thenComparing(i -> i == 0))
          .toList();
    }

    private static boolean isLandmark(String frame, Set<String> callers) {
      return callers.contains(frame)
          || frame.equals(Origin.WORKER)
          || frame.equals(Origin.CAPTURED);
    }

    private String join(List<String> shown) {
      return IntStream.range(0, shown.size())
          .filter(i -> i == 0 || !shown.get(i).equals(GAP) || !shown.get(i - 1).equals(GAP))
          .mapToObj(shown::get)
          .collect(joining(" > ", "  ".repeat(indent), ""));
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
      line.nodes.add(node);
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
