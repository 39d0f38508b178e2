package dev.hiptrace.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hiptrace.replay.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The browser on PATH, headless and kept off the network. One serves all tests of a JVM, and ends
 * with it. It speaks the DevTools protocol over a pipe, so it needs no driver and opens no port.
 */
public final class Chromium {
  /** The protocol is on descriptors 3 and 4, which Java cannot pass. The profile is in $0. */
  private static final String SCRIPT =
      """
      "$@" --user-data-dir="$0" 3<&0 4>&1 </dev/null >"$0/log" 2>&1
      tail "$0/log" >&2
      rm -rf "$0"
      """;

  private static final List<String> FLAGS =
      List.of(
          "--headless",
          "--remote-debugging-pipe",
          "--no-first-run",
          "--no-startup-window",
          "--disable-gpu",
          "--disable-sync",
          "--disable-extensions",
          "--disable-component-update",
          "--disable-background-networking",
          "--disable-smooth-scrolling",
          "--host-resolver-rules=MAP * ~NOTFOUND");

  private static final long PATIENCE_MINUTES = 5;
  private static Chromium shared;

  private final Process shell;
  private final Scanner messages;
  private final List<JsonNode> events = new ArrayList<>();
  private int lastId;

  private Chromium(Path launcher) throws IOException {
    String profile = Files.createTempDirectory("chromium").toString();
    List<String> command = new ArrayList<>(List.of("sh", "-c", SCRIPT, profile, "" + launcher));
    command.addAll(FLAGS);
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    shell = new ProcessBuilder(command).start();
    messages = new Scanner(shell.getInputStream(), UTF_8).useDelimiter("\0");
  }

  public static synchronized Chromium shared() throws IOException {
    if (shared == null) {
      shared = new Chromium(Programs.find("chromium", "chromium-browser", "google-chrome"));
    }
    return shared;
  }

  /** The program that the launcher, which may be a script, has turned into. */
  public Path program() {
    call(null, "Browser.getVersion", Map.of());
    return Path.of(shell.children().findFirst().orElseThrow().info().command().orElseThrow());
  }

  /** Calls a method of a tab's session, or without one of the browser, and returns its result. */
  public synchronized JsonNode call(String session, String method, Map<String, ?> parameters) {
    Map<String, Object> request =
        new HashMap<>(Map.of("id", ++lastId, "method", method, "params", parameters));
    if (session != null) {
      request.put("sessionId", session);
    }
    try {
      shell.getOutputStream().write((Json.compact(request) + "\0").getBytes(UTF_8));
      shell.getOutputStream().flush();
      JsonNode message = receive();
      for (; message.path("id").asInt() != lastId; message = receive()) {
        events.add(message);
      }
      assertThat(message.has("error")).as("%s: %s", method, message).isFalse();
      return message.get("result");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for an event that has not been taken yet. */
  public synchronized void await(String event) throws IOException {
    while (events.stream().noneMatch(one -> one.path("method").asText().equals(event))) {
      events.add(receive());
    }
  }

  public synchronized List<JsonNode> takeEvents() {
    List<JsonNode> taken = List.copyOf(events);
    events.clear();
    return taken;
  }

  private JsonNode receive() throws IOException {
    if (!CompletableFuture.supplyAsync(messages::hasNext)
        .orTimeout(PATIENCE_MINUTES, TimeUnit.MINUTES)
        .join()) {
      throw new IOException(
          "Chromium ended: " + new String(shell.getErrorStream().readAllBytes(), UTF_8));
    }
    return Output.parse(messages.next());
  }
}
