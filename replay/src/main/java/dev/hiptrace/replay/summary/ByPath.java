package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Durations;
import dev.hiptrace.replay.text.KernelNames;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import dev.hiptrace.trace.JavaPath;
import dev.hiptrace.trace.ThreadRecord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Costs and kernels by Java path, and from those by caller and as a call tree. */
final class ByPath {
  /** Beyond this many pairs of path and kernel, further pairs are listed with no caller. */
  private static final int MAX_KERNEL_SITES = 200_000;

  private static final class Site {
    final Tally tally = new Tally();
    final Map<String, Durations> kernels = new HashMap<>(2);
    final @Nullable JavaPath path;

    // Most sites launch one kernel, and this saves them a look-up.
    @Nullable String lastKernel;
    @Nullable Durations lastTimes;

    Site(@Nullable JavaPath path) {
      this.path = path;
    }
  }

  private static final class Node {
    final Tally tally = new Tally();
    final Map<String, Node> children = new TreeMap<>();
  }

  private record KernelKey(String name, String caller) {}

  private final Durations.Budget budget;
  private @Nullable Site[] sites = new Site[1];
  private final Map<String, Tally> callers = new TreeMap<>();
  private final Map<String, Tally> methods = new HashMap<>();
  private final Map<KernelKey, Durations> kernels = new HashMap<>();
  private final Node root = new Node();
  private int kernelSites;
  private long exact;
  private long inferred;
  private long missing;

  ByPath(Durations.Budget budget) {
    this.budget = budget;
  }

  void add(ThreadRecord record, long durationNs) {
    JavaPath path = record.path().orElse(null);
    Site site = site(Records.pathIndex(record), path);
    site.tally.add(record, durationNs);
    if (record instanceof GpuOp op && op.kind() == GpuOp.Kind.KERNEL) {
      kernel(site, op.name().orElse("kernel")).add(durationNs);
    }
    if (!Attribution.isWork(record)) {
      return;
    }
    if (path == null) {
      missing++;
    } else if (record.pathExact()) {
      exact++;
    } else {
      inferred++;
    }
  }

  private Site site(int index, @Nullable JavaPath path) {
    if (index >= sites.length) {
      sites = Arrays.copyOf(sites, 2 * index);
    }
    Site site = sites[index];
    if (site == null) {
      site = new Site(path);
      sites[index] = site;
    }
    return site;
  }

  private Durations kernel(Site site, String name) {
    if (site.lastTimes == null || !name.equals(site.lastKernel)) {
      site.lastKernel = name;
      site.lastTimes = findKernel(site, name);
    }
    return site.lastTimes;
  }

  private Durations findKernel(Site site, String name) {
    Durations known = site.kernels.get(name);
    if (known != null) {
      return known;
    }
    Site owner = kernelSites++ < MAX_KERNEL_SITES ? site : site(0, null);
    kernelSites = Math.min(kernelSites, MAX_KERNEL_SITES);
    return owner.kernels.computeIfAbsent(name, unused -> new Durations(budget));
  }

  /** Call after each JVM's records: only then are its callers known. */
  void resolve(Attribution attribution) {
    Stream.of(sites).filter(Objects::nonNull).forEach(site -> resolve(site, attribution));
    sites = new Site[1];
    kernelSites = 0;
  }

  private void resolve(Site site, Attribution attribution) {
    JavaPath path = site.path;
    String caller = attribution.caller(path);
    callers.computeIfAbsent(caller, unused -> new Tally()).add(site.tally);
    site.kernels.forEach(
        (name, times) ->
            kernels.merge(
                new KernelKey(KernelNames.demangle(name), caller), times, Durations::absorb));
    Node node = root;
    node.tally.add(site.tally);
    for (String frame : Attribution.ownFrames(path)) {
      node = node.children.computeIfAbsent(frame, unused -> new Node());
      node.tally.add(site.tally);
    }
    if (path != null) {
      path.frames().stream()
          .map(Frame::method)
          .distinct()
          .forEach(
              method -> methods.computeIfAbsent(method, unused -> new Tally()).add(site.tally));
    }
  }

  Summary.Cost total() {
    return root.tally.cost();
  }

  /** The cost of everything that a method led to. */
  Summary.Cost under(String method) {
    return methods.getOrDefault(method, new Tally()).cost();
  }

  Summary.Paths paths() {
    return new Summary.Paths(exact, inferred, missing);
  }

  List<Summary.Caller> callers() {
    return callers.entrySet().stream()
        .map(e -> new Summary.Caller(e.getKey(), e.getValue().cost(), e.getValue().inferredOps()))
        .sorted(Comparator.comparing(Summary.Caller::cost, Summary.Cost.HEAVIEST_FIRST))
        .toList();
  }

  List<Summary.Kernel> kernels() {
    return kernels.entrySet().stream()
        .map(e -> new Summary.Kernel(e.getKey().name, e.getKey().caller, e.getValue().statistics()))
        .sorted(
            Comparator.comparingLong((Summary.Kernel kernel) -> -kernel.time().totalNs())
                .thenComparing(Summary.Kernel::name)
                .thenComparing(Summary.Kernel::caller))
        .toList();
  }

  List<Summary.TreeNode> tree() {
    List<Summary.TreeNode> nodes = new ArrayList<>();
    list(root, 0, nodes);
    return nodes;
  }

  private static void list(Node parent, int depth, List<Summary.TreeNode> nodes) {
    List<Map.Entry<String, Node>> children = new ArrayList<>(parent.children.entrySet());
    children.sort(
        Comparator.comparing(e -> e.getValue().tally.cost(), Summary.Cost.HEAVIEST_FIRST));
    for (Map.Entry<String, Node> child : children) {
      nodes.add(new Summary.TreeNode(depth, child.getKey(), child.getValue().tally.cost()));
      list(child.getValue(), depth + 1, nodes);
    }
  }
}
