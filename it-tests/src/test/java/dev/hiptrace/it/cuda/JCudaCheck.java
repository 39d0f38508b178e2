package dev.hiptrace.it.cuda;

import static dev.hiptrace.it.cuda.GpuHost.count;
import static dev.hiptrace.it.cuda.GpuHost.methodIn;
import static dev.hiptrace.it.cuda.GpuHost.traceFully;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hiptrace.it.harness.Needs;
import dev.hiptrace.it.harness.Recorded;
import dev.hiptrace.trace.ApiCall;
import dev.hiptrace.trace.GpuOp;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JCuda on an NVIDIA GPU. */
class JCudaCheck {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"", "cupti=CUPTI_12"})
  void bothApisAreTracedAndCountOnce(String options) {
    Recorded run =
        traceFully(folder, options.replace("CUPTI_12", System.getenv("CUPTI_12")), JCudaApp.class);

    assertThat(run.output().stdout()).isEqualTo("called back\n22.0\n101 101 0\n");
    assertRecordsOfTheApp(run);
  }

  /** The environment names the JDK, since one more does not fit in the bundle. */
  @Test
  void theRecordsAreTheSameOnAnOldJdk() {
    String home = System.getenv("OLD_JAVA_HOME");
    Needs.require(home != null, "an NVIDIA GPU and OLD_JAVA_HOME");
    ProcessBuilder program = GpuHost.java(folder, "", JCudaApp.class);
    program.command().set(0, home + "/bin/java");
    program.command().removeIf(word -> word.startsWith("--enable-native-access"));

    Recorded run = GpuHost.traceFully(program);

    System.out.println("JCuda ran on " + run.trace().process().get("javaVersion"));
    assertThat(run.output().stdout()).isEqualTo("called back\n22.0\n101 101 0\n");
    assertRecordsOfTheApp(run);
  }

  /** Also holds for the trace that is kept from such a run. */
  static void assertRecordsOfTheApp(Recorded run) {
    // Before the first call is reported, the runtime starts itself through the driver.
    long startNs = run.calls("cudaMalloc").getFirst().beginNs();
    List<ApiCall> calls = run.calls().stream().filter(call -> call.beginNs() >= startNs).toList();
    assertThat(count(calls, call -> methodIn(JCudaApp.class, call) + " " + call.name()).toString())
        .isEqualTo(
            "{alternate cuLaunchKernel=10, alternate cuStreamSynchronize=10, callBack cuLaunchHostFunc=1,"
                + " callBack cuStreamSynchronize=1, capture cuGraphInstantiateWithFlags=1, capture cuLaunchKernel=3,"
                + " capture cuStreamBeginCapture_v2=1, capture cuStreamEndCapture=1, download cudaDeviceSynchronize=1,"
                + " download cudaFree=1, download cudaFreeHost=1, download cudaHostAlloc=1, download cudaMemcpyAsync=1,"
                + " fail cudaGetLastError=2, fail cudaSetDevice=1, main cuCtxSetCurrent=1, main cuDeviceGet=1,"
                + " main cuDevicePrimaryCtxRetain=1, main cuInit=1, main cuModuleGetFunction=1, main cuModuleLoad=1,"
                + " main cuStreamCreate=2, replay cuGraphLaunch=4, upload cudaDeviceSynchronize=1, upload cudaMalloc=1,"
                + " upload cudaMemcpy=2, upload cudaMemset=1}");
    assertThat(count(run.all(GpuOp.class), op -> methodIn(JCudaApp.class, op) + " " + describe(op)))
        .containsOnly(
            entry("upload HOST_TO_DEVICE 4096 pageable", 1L),
            entry("upload FILL 4096", 1L),
            entry("alternate addOne 8x128 512", 10L),
            entry("replay addOne 8x128 512", 12L),
            entry("download DEVICE_TO_HOST 4096 pinned", 1L));
    assertThat(run.calls("cuLaunchKernel")).filteredOn(ApiCall::awaitsOp).hasSize(10);
    assertThat(run.calls("cudaSetDevice").getFirst().result()).hasValue(101);
    assertThat(run.calls("cudaFree").getFirst().handle())
        .isPresent()
        .isEqualTo(run.calls("cudaMalloc").getFirst().handle());
  }

  static String describe(GpuOp op) {
    return switch (op.kind()) {
      case KERNEL ->
          "%s %dx%d %d"
              .formatted(
                  op.name().orElseThrow(),
                  op.grid().orElseThrow().x(),
                  op.block().orElseThrow().x(),
                  op.sharedBytes().orElseThrow());
      case COPY ->
          op.direction().orElseThrow()
              + " "
              + op.bytes().orElseThrow()
              + op.pageable().map(pageable -> pageable ? " pageable" : " pinned").orElse("");
      default -> op.kind() + " " + op.bytes().orElseThrow();
    };
  }

  @Test
  void kernelTimesAgreeWithEvents() {
    Recorded run = traceFully(folder, "", Cases.class, "timed");

    List<Double> eventsNs =
        run.output().stdout().lines().map(line -> Double.parseDouble(line) * 1e6).toList();
    assertThat(eventsNs).hasSameSizeAs(Cases.SPINS_NS);
    for (int i = 0; i < eventsNs.size(); i++) {
      GpuOp kernel = run.kernels().get(i + 1);
      double tracedNs = (double) (kernel.endNs() - kernel.beginNs());
      System.out.printf("kernel %.0f ns, events %.0f ns%n", tracedNs, eventsNs.get(i));
      assertThat(tracedNs / eventsNs.get(i)).isBetween(0.95, 1.05);
    }
    ApiCall sync = run.calls("cuCtxSynchronize").getFirst();
    assertThat(sync.endNs() - run.kernels().getLast().endNs())
        .as("one clock")
        .isBetween(-20_000L, 200_000L);
  }

  @Test
  void twelveThreadsKeepTheirOwnKernels() {
    Recorded run = traceFully(folder, "", Cases.class, "threads");

    assertThat(
            count(
                run.kernels(),
                kernel ->
                    kernel.thread().orElseThrow() + kernel.grid() + methodIn(Cases.class, kernel)))
        .hasSize(12)
        .allSatisfy((key, count) -> assertThat(count).as(key).isEqualTo(25_000));
  }
}
