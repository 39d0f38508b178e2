package dev.hiptrace.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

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

  @Test
  void namesACallerInAOneClassProgram() {
    assertThat(callersOf("A#main:1 A#step:4 A#call:9", "A#main:1 A#step:5 A#call:9"))
        .containsExactly("A.step:4", "A.step:5");
  }
}
