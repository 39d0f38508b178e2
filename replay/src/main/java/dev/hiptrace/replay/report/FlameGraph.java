package dev.hiptrace.replay.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;

/** An amount, of time or of memory, by Java stack. */
final class FlameGraph {
  /** The lightest boxes beyond this are left out; their amount stays in their parents. */
  private static final int MAX_BOXES = 10_000;

  /**
   * The parent is an index into the list, which comes before the box; the root's is -1. A leaf is
   * no frame, but what the frames led to.
   */
  record Box(int parent, String name, long amount, boolean leaf) {}

  private static final class Node {
    final String name;
    final boolean leaf;
    final Map<String, Node> children = new TreeMap<>();
    long amount;
    int parentIndex = -1;

    Node(String name, boolean leaf) {
      this.name = name;
      this.leaf = leaf;
    }

    Node add(String child, boolean isLeaf, long more) {
      Node node = children.computeIfAbsent(child, unused -> new Node(child, isLeaf));
      node.amount += more;
      return node;
    }
  }

  private final Node root;

  FlameGraph(String rootName) {
    root = new Node(rootName, false);
  }

  void add(List<String> stack, String leaf, long amount) {
    root.amount += amount;
    Node node = root;
    for (String frame : stack) {
      node = node.add(frame, false, amount);
    }
    node.add(leaf, true, amount);
  }

  List<Box> boxes() {
    List<Box> boxes = new ArrayList<>();
    Queue<Node> heaviest = new PriorityQueue<>(Comparator.comparingLong(node -> -node.amount));
    for (Node node = root; node != null && boxes.size() < MAX_BOXES; node = heaviest.poll()) {
      for (Node child : node.children.values()) {
        child.parentIndex = boxes.size();
        heaviest.add(child);
      }
      boxes.add(new Box(node.parentIndex, Page.name(node.name), node.amount, node.leaf));
    }
    return boxes;
  }
}
