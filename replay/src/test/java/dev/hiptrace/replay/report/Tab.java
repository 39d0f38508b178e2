package dev.hiptrace.replay.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.replay.Chromium;
import dev.hiptrace.replay.Output;
import dev.hiptrace.replay.text.Bundled;
import dev.hiptrace.replay.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A report in Chromium, used with the browser's own mouse and keyboard events. A step fails if the
 * page throws, logs an error or asks for another file. {@code look.js} finds things on it.
 */
final class Tab {
  record Point(double x, double y) {}

  private static final Map<String, Integer> KEY_CODES =
      Map.of(
          "Tab", 9,
          "Enter", 13,
          "Escape", 27,
          "ArrowLeft", 37,
          "ArrowUp", 38,
          "ArrowRight", 39,
          "ArrowDown", 40);

  private static final int HEIGHT = 1000;
  private static Tab shared;

  private final Chromium browser = Chromium.shared();
  private final String session;
  private int visits;

  private Tab() throws IOException {
    JsonNode target = browser.call(null, "Target.createTarget", Map.of("url", "about:blank"));
    Map<String, ?> attach = Map.of("targetId", target.get("targetId"), "flatten", true);
    session = browser.call(null, "Target.attachToTarget", attach).get("sessionId").asText();
    Stream.of("Page", "Runtime", "Log").forEach(domain -> call(domain + ".enable", Map.of()));
    call("Emulation.setFocusEmulationEnabled", Map.of("enabled", true));
    String look = Bundled.text(Tab.class, "look.js");
    call("Page.addScriptToEvaluateOnNewDocument", Map.of("source", look, "runImmediately", true));
  }

  /** Writes the report that these arguments ask for. */
  static Path report(Path file, Object... arguments) {
    Output.ok(Stream.concat(Stream.of("report", "-o", file), Stream.of(arguments)).toArray());
    return file;
  }

  /** Shows a report in the one tab, 1,400 pixels wide and in light colours. */
  static Tab open(Path report) throws IOException {
    if (shared == null) {
      shared = new Tab();
    }
    shared.setWidth(1400);
    shared.setColours("light");
    shared.visit(report, "");
    return shared;
  }

  /** Loads a report afresh, as from a link that somebody has sent. */
  void visit(Path report, String fragment) throws IOException {
    browser.takeEvents();
    call("Page.navigate", Map.of("url", report.toUri() + "?" + ++visits + fragment));
    browser.await("Page.loadEventFired");
    value("look.drawn()");
    settle();
    assertThat(string("document.body.dataset.state")).isEqualTo("drawn");
  }

  JsonNode call(String method, Map<String, ?> parameters) {
    return browser.call(session, method, parameters);
  }

  /** Each {@code %s} of the expression stands for an argument, as JSON. */
  JsonNode value(String expression, Object... arguments) {
    String script =
        arguments.length == 0
            ? expression
            : expression.formatted(Stream.of(arguments).map(Tab::json).toArray());
    JsonNode answer =
        call(
            "Runtime.evaluate",
            Map.of("expression", script, "returnByValue", true, "awaitPromise", true));
    assertThat(answer.get("exceptionDetails")).as(script).isNull();
    return answer.at("/result/value");
  }

  private static String json(Object value) {
    try {
      return Json.compact(value);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  String string(String expression, Object... arguments) {
    return value(expression, arguments).asText();
  }

  List<String> strings(String expression, Object... arguments) {
    return value(expression, arguments).valueStream().map(JsonNode::asText).toList();
  }

  private void settle() {
    value("look.painted()");
    assertThat(browser.takeEvents())
        .noneMatch(event -> event.path("method").asText().equals("Runtime.exceptionThrown"))
        .noneMatch(event -> event.at("/params/entry/level").asText().equals("error"));
  }

  /** Of the elements that are shown. */
  List<String> texts(String selector) {
    return strings(
        "look.all(%s).map((element) => element.innerText ?? element.textContent)", selector);
  }

  String text(String selector) {
    return String.join("\n", texts(selector));
  }

  /** A selector for the section that has this title. */
  String table(String title) {
    return string("look.table(%s)", title);
  }

  List<String> column(String title, String heading) {
    return strings("look.column(%s, %s)", title, heading);
  }

  /** One line of the panel under the timeline. */
  String detail(String name) {
    return string("look.detail(%s)", name);
  }

  String selected() {
    return text("#details .title");
  }

  /** Scrolls to the first element that has this text. */
  Point element(String selector, String text) {
    return point(value("look.element(%s, %s)", selector, text));
  }

  /** Scrolls to the longest bar in view, on lanes of this kind, whose name has this text. */
  Point bar(String lane, String text) {
    return point(value("look.bar(%s, %s)", lane, text));
  }

  private Point point(JsonNode pair) {
    settle();
    return new Point(pair.get(0).asDouble(), pair.get(1).asDouble());
  }

  void click(String selector, String text) {
    click(element(selector, text));
  }

  void click(Point point) {
    drag(point, 0);
  }

  void drag(Point from, double right) {
    Point to = new Point(from.x + right, from.y);
    mouse("mousePressed", from, "left");
    if (right != 0) {
      mouse("mouseMoved", to, "left");
    }
    mouse("mouseReleased", to, "left");
    settle();
  }

  /** Returns the tooltip. */
  String hover(Point point) {
    mouse("mouseMoved", point, "none");
    settle();
    return text("#tooltip");
  }

  void mouse(String type, Point point, String button) {
    call(
        "Input.dispatchMouseEvent",
        Map.of("type", type, "x", point.x, "y", point.y, "button", button, "clickCount", 1));
  }

  void press(String... keys) {
    for (String key : keys) {
      String text = key.equals("Enter") ? "\r" : key.length() == 1 ? key : "";
      int code = KEY_CODES.getOrDefault(key, 0);
      for (String type : List.of("keyDown", "keyUp")) {
        call(
            "Input.dispatchKeyEvent",
            Map.of("type", type, "key", key, "text", text, "windowsVirtualKeyCode", code));
      }
    }
    settle();
  }

  void search(String text) {
    press("/");
    call("Input.insertText", Map.of("text", text));
    settle();
  }

  /** The address's fragment. */
  String address() {
    return string("look.address()");
  }

  void back() {
    value("look.back()");
    settle();
  }

  void setWidth(int width) {
    call(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", HEIGHT, "deviceScaleFactor", 1, "mobile", false));
    settle();
  }

  void setColours(String scheme) {
    Map<String, String> feature = Map.of("name", "prefers-color-scheme", "value", scheme);
    call("Emulation.setEmulatedMedia", Map.of("features", List.of(feature)));
    settle();
  }
}
