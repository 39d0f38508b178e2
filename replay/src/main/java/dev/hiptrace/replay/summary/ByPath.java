package dev.hiptrace.replay.summary;

import dev.hiptrace.replay.job.Attribution;
import dev.hiptrace.replay.job.Origin;
import dev.hiptrace.replay.job.Records;
import dev.hiptrace.replay.measure.Durations;
import dev.hiptrace.replay.measure.Occupancy;
import dev.hiptrace.replay.text.KernelLabels;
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
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Costs and kernels by Java path, and from those by caller and as a call tree. */
final class ByPath {
  /** Beyond this many pairs of path and kernel, further pairs are listed with no caller. */
  private static final int MAX_KERNEL_SITES = 200_000;

  /** Beyond this many pairs of launch and capture, a graph's ops stay with its launch. */
  private static final int MAX_GRAPH_SITES = 200_000;

  private static final class Site {
    final Tally tally = new Tally();
    final Map<String, KernelRuns> kernels = new HashMap<>(2);
    final Origin origin;

    // Most sites launch one kernel, and this saves them a look-up.
    @Nullable String lastKernel;
    @Nullable KernelRuns lastRuns;

    Site(Origin origin) {
      this.origin = origin;
    }
  }

  private static final class Node {
    final Tally tally = new Tally();
    final Map<String, Node> children = new TreeMap<>();
    boolean users;
  }

  private static final class Caller {
    final Tally tally = new Tally();
    final Set<String> graphsLaunchedAt = new TreeSet<>();
    long workerGpuNs;
  }

  private record Step(String frame, boolean users) {}

  private final Durations.Budget budget;
  private @Nullable Site[] sites = new Site[1];

  /** Those of native workers and of graphs, which their path alone does not identify. */
  private final Map<Origin, Site> otherSites = new HashMap<>();

  private final Map<String, Caller> callers = new TreeMap<>();
  private final Map<String, Tally> methods = new HashMap<>();
  private final Map<KernelKey, KernelRuns> kernels = new HashMap<>();
  private final Node root = new Node();
  private int kernelSites;
  private final PathQuality quality = new PathQuality();

  ByPath(Durations.Budget budget) {
    this.budget = budget;
  }

  void add(ThreadRecord record, Origin origin, long durationNs, Occupancy occupancy) {
    Site site = site(record, origin);
    site.tally.add(record, durationNs);
    if (record instanceof GpuOp op && op.kind() == GpuOp.Kind.KERNEL) {
      kernel(site, op.name().orElse("kernel")).add(op, durationNs, occupancy);
    }
    quality.add(record, origin, durationNs);
  }

  private Site site(ThreadRecord record, Origin origin) {
    if (origin.link() == Origin.Link.OWN_THREAD && origin.capturePath() == null) {
      return site(Records.pathIndex(record), origin.path());
    }
    boolean fits = otherSites.size() < MAX_GRAPH_SITES || otherSites.containsKey(origin);
    return otherSites.computeIfAbsent(fits ? origin : Origin.ofCall(record), Site::new);
  }

  private Site site(int index, @Nullable JavaPath path) {
    if (index >= sites.length) {
      sites = Arrays.copyOf(sites, 2 * index);
    }
    Site site = sites[index];
    if (site == null) {
      site = new Site(new Origin(path, Origin.Link.OWN_THREAD, null));
      sites[index] = site;
    }
    return site;
  }

  private KernelRuns kernel(Site site, String name) {
    if (site.lastRuns == null || !name.equals(site.lastKernel)) {
      site.lastKernel = name;
      site.lastRuns = findKernel(site, name);
    }
    return site.lastRuns;
  }

  private KernelRuns findKernel(Site site, String name) {
    KernelRuns known = site.kernels.get(name);
    if (known != null) {
      return known;
    }
    Site owner = kernelSites++ < MAX_KERNEL_SITES ? site : site(0, null);
    kernelSites = Math.min(kernelSites, MAX_KERNEL_SITES);
    return owner.kernels.computeIfAbsent(name, unused -> new KernelRuns(budget));
  }

  /** Call after each JVM's records: only then are its callers known. Returns that JVM's cost. */
  Summary.Cost resolve(Attribution attribution) {
    Tally ofJvm = new Tally();
    Stream.concat(Stream.of(sites).filter(Objects::nonNull), otherSites.values().stream())
        .forEach(
            site -> {
              resolve(site, attribution);
              ofJvm.add(site.tally);
            });
    otherSites.clear();
    sites = new Site[1];
    kernelSites = 0;
    return ofJvm.cost();
  }

  private void resolve(Site site, Attribution attribution) {
    Origin origin = site.origin;
    JavaPath path = origin.path();
    String caller = attribution.caller(origin);
    Caller row = callers.computeIfAbsent(caller, unused -> new Caller());
    row.tally.add(site.tally);
    if (origin.capturePath() != null) {
      row.graphsLaunchedAt.add(attribution.launcher(origin));
    } else if (origin.isWorker()) {
      row.workerGpuNs += site.tally.cost().gpuNs();
    }
    site.kernels.forEach(
        (name, runs) ->
            kernels.merge(
                new KernelKey(KernelNames.demangle(name), caller), runs, KernelRuns::absorb));
    Node node = root;
    node.tally.add(site.tally);
    for (Step step :
        origin.stack(
            attribution::withoutJdk,
            frame -> new Step(frame.toString(), attribution.isUsers(frame)),
            note -> new Step(note, false))) {
      node = node.children.computeIfAbsent(step.frame, unused -> new Node());
      node.users = step.users;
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
    return quality.paths();
  }

  List<Summary.Caller> callers() {
    return callers.entrySet().stream()
        .map(e -> caller(e.getKey(), e.getValue()))
        .sorted(Comparator.comparing(Summary.Caller::cost, Summary.Cost.HEAVIEST_FIRST))
        .toList();
  }

  private static Summary.Caller caller(String name, Caller row) {
    return new Summary.Caller(
        name,
        row.tally.cost(),
        row.tally.inferredOps(),
        row.workerGpuNs,
        row.graphsLaunchedAt.isEmpty() ? null : List.copyOf(row.graphsLaunchedAt));
  }

  List<KernelKey> longestKernels(int count) {
    return kernels.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> -entry.getValue().totalNs()))
        .limit(count)
        .map(Map.Entry::getKey)
        .toList();
  }

  List<Summary.Kernel> kernels(KernelLabels labels, Map<KernelKey, Summary.Limit> limits) {
    Summary.Limit unsampled = limits.isEmpty() ? null : Summary.Limit.unknown(Verdict.NOT_SAMPLED);
    return kernels.entrySet().stream()
        .map(
            e ->
                new Summary.Kernel(
                    e.getKey().name(),
                    labels.ifShorter(e.getKey().name()),
                    e.getKey().caller(),
                    e.getValue().statistics(),
                    e.getValue().launch(),
                    limits.getOrDefault(e.getKey(), unsampled)))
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
      nodes.add(
          new Summary.TreeNode(
              depth, child.getKey(), child.getValue().users, child.getValue().tally.cost()));
      list(child.getValue(), depth + 1, nodes);
    }
  }
}
