package dev.hiptrace.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallersTest {
  private static List<Frame> path(String frames) {
    return Stream.of(frames.split(" "))
        .map(frame -> frame.split("[#:]"))
        .map(parts -> new Frame(parts[0], parts[1], Integer.parseInt(parts[2])))
        .toList();
  }

  private static List<String> callersOf(String... paths) {
    Callers callers = new Callers();
    Stream.of(paths).map(CallersTest::path).forEach(callers::add);
    return Stream.of(paths).map(frames -> callers.callerOf(path(frames)).toString()).toList();
  }

  @Test
  void takesTheInnermostMethodWithTwoCallSitesAboveTheBinding() {
    assertThat(
            callersOf(
                "a.Main#main:1 a.Model#step:10 a.Ops#add:5 a.Hip#launch:7 a.Hip#call:9",
                "a.Main#main:2 a.Model#step:11 java.util.ArrayList#forEach:3 a.Hip#launch:8"))
        .containsExactly("a.Model.step:10", "a.Model.step:11");
  }

  @Test
  void fallsBackToTheInnermostFrameAboveTheBinding() {
    assertThat(callersOf("a.Main#main:1 a.Ops#add:5 a.Hip#launch:7"))
        .containsExactly("a.Ops.add:5");
  }

  @Test
  void treatsAKnownLibraryAsTheBinding() {
    assertThat(callersOf("a.Main#main:1 a.Ops#add:5 jdk.proxy1.$Proxy0#f:0 com.sun.jna.Native#g:0"))
        .containsExactly("a.Ops.add:5");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ai.djl.nn",
        "uk.ac.manchester.tornado.runtime",
        "org.apache.spark.sql",
        "com.nvidia.spark.rapids",
        "ai.rapids.cudf",
        "ai.onnxruntime",
        "org.nd4j.linalg",
        "ml.dmlc.xgboost4j.java",
        "org.bytedeco.pytorch",
        "jcuda",
        "jcuda.driver",
        "scala.collection",
        "kotlin.collections",
        "org.springframework.test"
      })
  void passesOverAFrameworksMethodThatHasTwoCallSites(String framework) {
    String below = " " + framework + ".Native#call:0";
    assertThat(
            callersOf(
                "a.Main#main:1 " + framework + ".Block#run:5" + below,
                "a.Main#main:1 " + framework + ".Block#run:6" + below))
        .containsOnly("a.Main.main:1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jcuda.driver.samples",
        "jcuda.mine",
        "org.apache.spark.examples.ml",
        "ai.djl.examples.training",
        "uk.ac.manchester.tornado.examples",
        "ai.djlx",
        "scalable"
      })
  void aProgramUnderAFrameworksPrefixIsTheUsers(String own) {
    assertThat(callersOf("a.Main#main:1 " + own + ".Add#run:5 jcuda.driver.JCudaDriver#cuInit:9"))
        .containsExactly(own + ".Add.run:5");
  }

  @Test
  void withNoCodeOfTheUsersNamesTheFrameworkAboveTheBinding() {
    assertThat(
            callersOf(
                "java.lang.Thread#run:1 org.apache.spark.Task#run:2 com.nvidia.spark.rapids.GpuSort#next:3 "
                    + "scala.Option#map:4 ai.rapids.cudf.ColumnView#sort:5 ai.rapids.cudf.Table#orderBy:0"))
        .containsExactly("com.nvidia.spark.rapids.GpuSort.next:3");
  }

  @Test
  void aBridgeMethodIsNoSecondCallSite() {
    assertThat(callersOf("a.Main#main:9 a.Task#call:5 a.Task#call:6 a.Gpu#run:3 a.Hip#launch:7"))
        .containsExactly("a.Gpu.run:3");
  }

  @Test
  void aRecursiveCallIsASecondCallSite() {
    assertThat(callersOf("a.Tree#walk:5 a.Tree#walk:5 a.Tree#walk:6 a.Gpu#run:3 a.Hip#launch:7"))
        .containsExactly("a.Tree.walk:6");
  }

  @Test
  void namesACallerInAOneClassProgram() {
    assertThat(callersOf("A#main:1 A#step:4 A#call:9", "A#main:1 A#step:5 A#call:9"))
        .containsExactly("A.step:4", "A.step:5");
  }
}
