package dev.hiptrace.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A process that a test has started. Closing it kills it. */
public final class Running implements AutoCloseable {
  private static final long LIMIT_SECONDS = 180;

  private final Process process;
  private final Path stdout;
  private final Path stderr;

  public Running(ProcessBuilder builder) {
    try {
      stdout = Files.createTempFile("stdout", null);
      stderr = Files.createTempFile("stderr", null);
      stdout.toFile().deleteOnExit();
      stderr.toFile().deleteOnExit();
      process = builder.redirectOutput(stdout.toFile()).redirectError(stderr.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long pid() {
    return process.pid();
  }

  /** Waits until the process has printed a text. */
  public void awaitOutput(String text) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(LIMIT_SECONDS);
    for (boolean alive = true; !read(stdout).contains(text); alive = process.isAlive()) {
      if (!alive || System.nanoTime() > deadline) {
        close();
        throw new AssertionError("'" + text + "' never came:\n" + read(stdout) + read(stderr));
      }
      LockSupport.parkNanos(5_000_000);
    }
  }

  /** Sends a line to its standard input. */
  public void send(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes its standard input, and waits for its end. */
  public Output await() {
    return await(Duration.ofSeconds(LIMIT_SECONDS));
  }

  public Output await(Duration limit) {
    try {
      process.getOutputStream().close();
      if (!process.waitFor(limit.toSeconds(), TimeUnit.SECONDS)) {
        close();
        throw new AssertionError("the process hangs:\n" + read(stdout) + read(stderr));
      }
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
    return new Output(process.exitValue(), read(stdout), read(stderr));
  }

  /** Sends SIGKILL, and returns once the process is gone. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
