package dev.hiptrace.it.cuda;

import static jcuda.driver.JCudaDriver.cuGraphClone;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.Frame;
import dev.hiptrace.trace.GpuOp;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstream;
import jcuda.driver.CUstreamCaptureMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The paths that captured a graph's ops. */
class GraphCheck {
  @TempDir Path folder;

  static final class Program {
    private final CUfunction nothing = new Device().kernel("nothing");
    private final CUstream stream = Device.stream();
    private final CUdeviceptr data = Device.floats(2048);

    public static void main(String[] arguments) {
      Program program = new Program();
      CUgraph graph = program.capture();
      CUgraph clone = new CUgraph();
      cuGraphClone(clone, graph);
      Hiptrace.resume();
      program.replay(graph);
      program.replay(clone);
    }

    private CUgraph capture() {
      cuStreamBeginCapture(stream, CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL);
      clear();
      first();
      move();
      second();
      CUgraph graph = new CUgraph();
      cuStreamEndCapture(stream, graph);
      return graph;
    }

    private void clear() {
      cuMemsetD32Async(data, 0, 25, stream);
    }

    private void first() {
      Device.launch(nothing, 1, stream);
    }

    private void move() {
      cuMemcpyDtoDAsync(data.withByteOffset(4096), data, 200, stream);
    }

    private void second() {
      Device.launch(nothing, 2, stream);
    }

    private void replay(CUgraph graph) {
      CUgraphExec executable = new CUgraphExec();
      cuGraphInstantiate(executable, graph, 0);
      cuGraphDestroy(graph);
      cuGraphLaunch(executable, stream);
      cuGraphLaunch(executable, stream);
      cuStreamSynchronize(stream);
      cuGraphExecDestroy(executable);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "start=paused"})
  void eachOpHasThePathThatCapturedItThroughAPauseAndAClone(String options) {
    Recorded run = GpuHost.traceFully(folder, options, Program.class);
    List<GpuOp> ops = run.all(GpuOp.class).stream().filter(GpuOp::inGraph).toList();
    System.out.println(GpuHost.count(ops, op -> capturer(op) + " " + JCudaCheck.describe(op)));

    assertThat(GpuHost.count(ops, GraphCheck::capturer))
        .isEqualTo(Map.of("clear", 4L, "first", 4L, "move", 4L, "second", 4L));
    assertThat(ops)
        .allMatch(GpuOp::capturePathExact)
        .allMatch(op -> GpuHost.methodIn(Program.class, op).equals("replay"))
        .filteredOn(op -> capturer(op).equals("second"))
        .allMatch(op -> op.grid().orElseThrow().x() == 2);
  }

  private static String capturer(GpuOp op) {
    return op.capturePath().stream()
        .flatMap(path -> path.frames().reversed().stream())
        .filter(frame -> frame.className().equals(Program.class.getName()))
        .map(Frame::methodName)
        .findFirst()
        .orElse("(none)");
  }
}
