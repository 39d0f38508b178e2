package dev.hiptrace.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.agent.messages.Messages;
import dev.hiptrace.agent.options.OptionException;
import dev.hiptrace.agent.session.Session;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;

/**
 * A command from {@code hiptrace attach}: the lines {@code attach}, the command, a file for the
 * answer, and options. The answer is {@code ok} or {@code error}, and then a line for the user.
 */
final class AttachRequest {
  private final String command;
  private final Path answerFile;
  private final String options;

  AttachRequest(String arguments) {
    String[] lines = arguments.split("\n", 4);
    command = lines[1];
    answerFile = Paths.get(lines[2]);
    options = lines[3];
  }

  static boolean isOne(String arguments) {
    return arguments.startsWith("attach\n");
  }

  void answer(Instrumentation instrumentation) {
    String answer;
    try {
      answer = carryOut(instrumentation);
    } catch (OptionException e) {
      answer = "error\n" + e.getMessage();
    }
    try {
      Files.write(
          answerFile, answer.getBytes(UTF_8), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    } catch (IOException e) {
      Messages.say(
          "cannot answer hiptrace attach in " + answerFile + " (" + Messages.reason(e) + ").");
    }
  }

  private String carryOut(Instrumentation instrumentation) throws OptionException {
    Agent agent = Agent.running();
    boolean launches = agent == null;
    if (agent == null && command.equals("start")) {
      agent = Agent.launch(options, instrumentation, true);
    } else if (agent == null) {
      return command.equals("status") ? "ok\nnot traced" : "error\nit is not traced; use start";
    } else if (!options.trim().isEmpty()) {
      return "error\nthe agent is loaded already, and its options cannot change";
    }
    if (!command.equals("status")) {
      agent.loadProbe();
    }
    Tracer tracer = agent.tracer();
    if (tracer != null && !command.equals("status")) {
      tracer.startSession();
    }
    String failure = tracer == null ? agent.failure() : tracer.failure();
    Session session = tracer == null ? null : tracer.session();
    if (failure != null || session == null) {
      return failure != null ? "error\n" + failure : "ok\nwaiting for the first use of a GPU";
    }
    if (command.equals("pause")) {
      session.pause();
    } else if (command.equals("stop")) {
      session.stop();
    } else if (command.equals("resume") || (command.equals("start") && !launches)) {
      session.resume();
    }
    return "ok\n" + session.describe();
  }
}
