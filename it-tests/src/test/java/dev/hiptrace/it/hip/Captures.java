package dev.hiptrace.it.hip;

import static dev.hiptrace.it.hip.GraphCalls.add;
import static dev.hiptrace.it.hip.GraphCalls.instantiate;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.programs.Hip;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Makes graphs in several ways, and as many random ones as it is told. For each launch it prints a
 * name, and for each op its work and the lines of this class that put it in the graph, as the JVM
 * reports them.
 */
public final class Captures {
  static final int SLEEP_US = 200;

  /** Enough for HIP to come round to the signals that it has used before. */
  static final int SLEEPS = 40;

  private final GraphCalls gpu = new GraphCalls();
  private final Nodes nodes = new Nodes();
  private final long pageable = Arena.global().allocate(1000).address();
  private final long empty = Hip.kernel("EmptyKernel");
  private final long plain = Hip.kernel("plainUnknownKernel");
  private final long template = Hip.kernel("_Z14templateKernelIfEvv");

  private Captures() {}

  public static void main(String[] arguments) {
    Captures captures = new Captures();
    captures.chain();
    captures.whilePaused();
    captures.cloned();
    captures.nested();
    captures.changed();
    captures.afterRefusal();
    captures.forked();
    captures.forkedAlike();
    captures.sleeping();
    Random random = new Random(1);
    for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
      long executable = instantiate(captures.generate(random, 0));
      captures.run("generated " + i, executable, captures.nodes.take());
      Hip.call("hipGraphExecDestroy", executable);
    }
  }

  private void chain() {
    long graph =
        gpu.capture(
            () -> {
              nodes.copy(1000, gpu.stream);
              nodes.kernel(template, gpu.stream);
              nodes.fill(gpu.stream);
              nodes.kernel(template, gpu.stream);
              nodes.copy(1000, gpu.stream);
              nodes.fill(gpu.stream);
              nodes.kernel(empty, gpu.stream);
            });
    long executable = instantiate(graph);
    Hip.call("hipGraphDestroy", graph);
    List<String> made = nodes.take();
    run("chain", executable, made);
    run("again", executable, made);
  }

  private long twoKernels() {
    return gpu.capture(
        () -> {
          nodes.kernel(empty, gpu.stream);
          nodes.kernel(empty, gpu.stream);
        });
  }

  private void whilePaused() {
    Hiptrace.pause();
    long graph = twoKernels();
    long clone = Hip.create("hipGraphClone", graph);
    long executable = instantiate(clone);
    Hiptrace.resume();
    run("paused", executable, nodes.take());
  }

  /** The last graph may get the addresses of the destroyed ones. */
  private void cloned() {
    long original = twoKernels();
    long clone = Hip.create("hipGraphClone", original);
    Hip.call("hipGraphDestroy", original);
    run("clone", instantiate(clone), nodes.take());
    Hip.call("hipGraphDestroy", clone);

    long graph = Hip.create("hipGraphCreate", 0);
    Hip.call("hipGraphDestroyNode", nodes.addKernel(empty, graph, 0));
    nodes.take();
    nodes.addCopy(graph, nodes.addKernel(empty, graph, 0), gpu.pinned);
    run("added", instantiate(graph), nodes.take());
  }

  private void nested() {
    long parent = Hip.create("hipGraphCreate", 0);
    long first = nodes.addKernel(empty, parent, 0);
    long child = twoKernels();
    long middle = add("hipGraphAddChildGraphNode", parent, first, child);
    Hip.call("hipGraphDestroy", child);
    nodes.addKernel(empty, parent, middle);
    long clone = Hip.create("hipGraphClone", parent);
    Hip.call("hipGraphDestroy", parent);
    long executable = instantiate(clone);
    List<String> made = nodes.take();
    run("nested", executable, made);

    long outer = Hip.create("hipGraphCreate", 0);
    long start = nodes.addKernel(plain, outer, 0);
    long inner = gpu.capture(() -> nodes.kernel(template, gpu.stream));
    long holder = add("hipGraphAddChildGraphNode", outer, start, inner);
    executable = instantiate(outer);
    made = nodes.take();
    run("distinct", executable, made);

    long other = gpu.capture(() -> nodes.kernel(template, gpu.stream));
    Hip.call("hipGraphExecChildGraphNodeSetParams", executable, holder, other);
    run("child set", executable, List.of(made.getFirst(), nodes.take().getFirst()));
  }

  private void changed() {
    long graph = Hip.create("hipGraphCreate", 0);
    long first = nodes.addKernel(empty, graph, 0);
    long second = nodes.addKernel(empty, graph, first);
    long executable = instantiate(graph);
    List<String> made = nodes.take();
    Hip.call("hipGraphExecKernelNodeSetParams", executable, second, Nodes.parameters(plain));
    run("set", executable, List.of(made.get(0), made.get(1).replace("Empty", "plainUnknown")));

    GraphCalls.update(executable, twoKernels());
    made = nodes.take();
    run("updated", executable, made);

    Hip.call("hipGraphNodeSetEnabled", executable, first, 0);
    run("disabled", executable, made.subList(1, 2));
  }

  private void afterRefusal() {
    long graph =
        gpu.capture(
            () -> {
              nodes.kernel(empty, gpu.stream);
              System.err.println(Hip.status("hipMemsetAsync", 0, 1, 16, gpu.stream));
              Hip.launch(empty, gpu.side);
            });
    run("refusal", instantiate(graph), nodes.take());
  }

  private void forked() {
    long graph =
        gpu.capture(
            () -> {
              nodes.kernel(empty, gpu.stream);
              gpu.branch(
                  () -> {
                    for (int i = 0; i < 2; i++) {
                      nodes.kernel(template, gpu.side);
                    }
                    nodes.copy(1000, gpu.stream);
                    nodes.fill(gpu.side);
                  });
              nodes.kernel(plain, gpu.stream);
            });
    run("forked", instantiate(graph), nodes.take());
  }

  private void forkedAlike() {
    long graph =
        gpu.capture(
            () -> {
              nodes.kernel(plain, gpu.stream);
              gpu.branch(
                  () -> {
                    nodes.kernel(empty, gpu.stream);
                    nodes.kernel(empty, gpu.side);
                  });
              nodes.kernel(template, gpu.stream);
            });
    run("alike", instantiate(graph), nodes.take());
  }

  private void sleeping() {
    long sleep = Hip.kernel("sleepMicroseconds");
    long graph =
        gpu.capture(
            () -> {
              Hip.launch(sleep, gpu.stream, Hip.parameter(SLEEP_US));
              Hip.launch(empty, gpu.stream);
              Hip.launch(empty, gpu.stream);
            });
    long executable = instantiate(graph);
    for (int i = 0; i < SLEEPS; i++) {
      run("sleeping", executable, List.of());
    }
  }

  /** A graph with no branch, which may hold others. */
  private long generate(Random random, int depth) {
    long graph = Hip.create("hipGraphCreate", 0);
    extend(graph, 0, 1 + random.nextInt(5), random, depth);
    return graph;
  }

  /** It calls itself, so that each node has a path of its own. */
  private void extend(long graph, long after, int count, Random random, int depth) {
    long node =
        switch (random.nextInt(depth < 2 ? 7 : 5)) {
          case 0, 1 -> nodes.addKernel(empty, graph, after);
          case 2 -> nodes.addKernel(template, graph, after);
          case 3 -> nodes.addCopy(graph, after, gpu.pinned);
          case 4 -> nodes.addCopy(graph, after, pageable);
          default -> add("hipGraphAddChildGraphNode", graph, after, generate(random, depth + 1));
        };
    if (count > 1) {
      extend(graph, node, count - 1, random, depth);
    }
  }

  private void run(String name, long executable, List<String> ops) {
    gpu.launch(name, executable);
    Hip.call("hipStreamSynchronize", gpu.stream);
    System.out.println(name + "," + String.join(",", ops));
  }

  /** Makes nodes, and notes who asked for each. */
  private final class Nodes {
    private final List<String> made = new ArrayList<>();

    /** A {@code hipKernelNodeParams} for one thread. */
    static long parameters(long function) {
      long ones = 1L << 32 | 1;
      return Arena.global().allocateFrom(JAVA_LONG, ones, 1, 0, function, ones, 1, 0, 0).address();
    }

    void kernel(long function, long on) {
      note(nameOf(function));
      Hip.launch(function, on);
    }

    void copy(long bytes, long on) {
      note("COPY");
      gpu.toDevice(gpu.pinned, bytes, on);
    }

    void fill(long on) {
      note("FILL");
      Hip.call("hipMemsetAsync", gpu.device, 1, 4096, on);
    }

    long addKernel(long function, long graph, long after) {
      note(nameOf(function));
      return add("hipGraphAddKernelNode", graph, after, parameters(function));
    }

    long addCopy(long graph, long after, long from) {
      note("COPY");
      return gpu.addCopy(graph, after, from, from == pageable ? 500 : 1000);
    }

    List<String> take() {
      List<String> taken = List.copyOf(made);
      made.clear();
      return taken;
    }

    private String nameOf(long function) {
      return function == empty
          ? "EmptyKernel"
          : function == plain ? "plainUnknownKernel" : "templateKernel";
    }

    private void note(String work) {
      List<Integer> lines = new ArrayList<>();
      for (StackTraceElement frame : new Throwable().getStackTrace()) {
        if (frame.getClassName().equals(Captures.class.getName())) {
          lines.addFirst(frame.getLineNumber());
        }
      }
      made.add(work + " " + lines.toString().replace(",", ""));
    }
  }
}
