package dev.hiptrace.replay.report;

import dev.hiptrace.replay.measure.GpuStacks;
import dev.hiptrace.replay.text.KernelLabels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;

/** GPU time by Java stack, with ops as leaves. */
final class FlameGraph {
  /** The lightest boxes beyond this are left out; their time stays in their parents. */
  private static final int MAX_BOXES = 10_000;

  /** The parent is an index into the list, which comes before the box; the root's is -1. */
  record Box(int parent, String name, long gpuNs, boolean op) {}

  private static final class Node {
    final String name;
    final boolean op;
    final Map<String, Node> children = new TreeMap<>();
    long gpuNs;
    int parentIndex = -1;

    Node(String name, boolean op) {
      this.name = name;
      this.op = op;
    }

    Node add(String child, boolean isOp, long ns) {
      Node node = children.computeIfAbsent(child, unused -> new Node(child, isOp));
      node.gpuNs += ns;
      return node;
    }
  }

  private FlameGraph() {}

  static List<Box> of(GpuStacks stacks, KernelLabels labels) {
    Node root = new Node("all GPU time", false);
    stacks.forEach(
        (attribution, origin, leaf, gpuNs) -> {
          root.gpuNs += gpuNs;
          Node node = root;
          for (String frame : attribution.stack(origin)) {
            node = node.add(frame, false, gpuNs);
          }
          node.add(labels.of(leaf), true, gpuNs);
        });
    List<Box> boxes = new ArrayList<>();
    Queue<Node> heaviest = new PriorityQueue<>(Comparator.comparingLong(node -> -node.gpuNs));
    for (Node node = root; node != null && boxes.size() < MAX_BOXES; node = heaviest.poll()) {
      for (Node child : node.children.values()) {
        child.parentIndex = boxes.size();
        heaviest.add(child);
      }
      boxes.add(new Box(node.parentIndex, Page.name(node.name), node.gpuNs, node.op));
    }
    return boxes;
  }
}
