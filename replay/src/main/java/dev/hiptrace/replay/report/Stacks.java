package dev.hiptrace.replay.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The timeline's stacks as one tree, so that those which begin alike share their frames. */
final class Stacks {
  private static final int MAX_NODES = 100_000;
  private static final int MAX_FRAMES = 20_000;
  private static final String CUT = "(the report has no room for the rest of this stack)";

  /** A node is two numbers: its parent, which is -1 for an outermost frame, and its frame. */
  record Tree(List<String> frames, List<Integer> nodes) {}

  private record Node(int parent, int frame) {}

  private final Map<String, Integer> frames = new LinkedHashMap<>();
  private final Map<Node, Integer> nodes = new LinkedHashMap<>();

  /** The node of the innermost frame, or null for an empty stack. */
  @Nullable Integer node(List<String> outermostFirst) {
    int node = -1;
    for (String frame : outermostFirst) {
      boolean known = nodes.containsKey(new Node(node, frames.getOrDefault(frame, -1)));
      if (!known && (nodes.size() >= MAX_NODES || frames.size() >= MAX_FRAMES)) {
        return child(node, CUT);
      }
      node = child(node, frame);
    }
    return node < 0 ? null : node;
  }

  private int child(int parent, String frame) {
    Node node = new Node(parent, frames.computeIfAbsent(frame, unused -> frames.size()));
    return nodes.computeIfAbsent(node, unused -> nodes.size());
  }

  Tree tree() {
    List<Integer> numbers = new ArrayList<>();
    nodes.keySet().forEach(node -> numbers.addAll(List.of(node.parent, node.frame)));
    return new Tree(frames.keySet().stream().map(Page::name).toList(), numbers);
  }
}
