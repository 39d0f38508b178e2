package dev.hiptrace.it.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hiptrace.it.harness.Output;
import dev.hiptrace.trace.Trace;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One JVM under one set-up, pinned to cores, that idles between turns. A request is a line of two
 * words, and its answer is a number.
 */
final class Contender implements AutoCloseable {
  static final String FOUR_CORES = "0-3";
  private static final int LIMIT_SECONDS = 60;
  private static final String ANSWER = "= ";

  final Setup setup;
  final Path folder;
  private final Process process;
  private final BufferedReader answers;

  interface Program {
    double answer(String request, String argument) throws Exception;
  }

  /** The program's side: answers requests until there are no more. */
  static void serve(Program program) throws Exception {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); !line.equals("end"); line = input.readLine()) {
      String[] words = line.split(" ", -1);
      System.out.println(ANSWER + program.answer(words[0], words[1]));
    }
  }

  Contender(Setup setup, Class<?> main, String cores) throws IOException {
    this.setup = setup;
    folder = Files.createTempDirectory("contender");
    ProcessBuilder builder = setup.java(folder, main);
    // JVMs that unpack JCuda's library into one folder at once crash each other.
    builder.command().add(builder.command().indexOf("-cp"), "-Djava.io.tmpdir=" + folder);
    builder.command().addAll(0, List.of("taskset", "-c", cores));
    process = builder.redirectErrorStream(true).start();
    answers = process.inputReader(UTF_8);
  }

  double ask(String request, Object argument) throws IOException {
    StringBuilder other = new StringBuilder();
    String answer = exchange(request + " " + argument, other);
    if (answer == null) {
      throw new IOException(setup.name() + " has ended or hung at " + request + ":\n" + other);
    }
    return Double.parseDouble(answer);
  }

  /** Ends the program, which must succeed if it is traced. */
  void end() throws IOException {
    StringBuilder output = new StringBuilder();
    exchange("end", output);
    if (process.onExit().join().exitValue() != 0 && setup.isTraced()) {
      throw new IOException(setup.name() + " failed at its end:\n" + output);
    }
  }

  /** Returns the answer, or null once the program has ended. */
  private String exchange(String request, StringBuilder other) throws IOException {
    CompletableFuture<Void> watchdog =
        CompletableFuture.runAsync(
            this::kill, CompletableFuture.delayedExecutor(LIMIT_SECONDS, SECONDS));
    try {
      process.outputWriter(UTF_8).append(request).append('\n').flush();
    } catch (IOException e) {
      // What it printed says why.
      other.append(e).append('\n');
    }
    try {
      for (String line = answers.readLine(); line != null; line = answers.readLine()) {
        if (line.startsWith(ANSWER)) {
          return line.substring(ANSWER.length());
        }
        other.append(line).append('\n');
      }
      return null;
    } finally {
      watchdog.cancel(false);
    }
  }

  Trace trace() throws IOException {
    return Trace.find(folder).getFirst();
  }

  private void kill() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.toHandle().destroyForcibly();
  }

  @Override
  public void close() {
    kill();
    process.onExit().join();
    Output.of("rm", "-r", folder).succeeded();
  }
}
