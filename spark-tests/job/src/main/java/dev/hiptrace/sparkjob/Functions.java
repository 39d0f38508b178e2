package dev.hiptrace.sparkjob;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.Collections.singletonList;

import dev.hiptrace.it.portable.Gpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;

/** The job's functions. Each notes its own launches in the file that {@code launches} names. */
final class Functions {
  private static final Gpu GPU = Gpu.open();
  private static final long FAILING_ROW = 13;

  private Functions() {}

  static long score(long value) throws IOException {
    Gpu.check(GPU.launch());
    finish("score");
    return value;
  }

  static long embed(long value) throws IOException {
    for (int i = 0; i < 3; i++) {
      Gpu.check(GPU.launch());
      finish("embed");
    }
    return value;
  }

  static long flaky(long value) throws IOException {
    Gpu.check(GPU.launch());
    finish("flaky");
    if (value == FAILING_ROW && TaskContext.get().attemptNumber() == 0) {
      throw new IOException("the first attempt fails, as planned");
    }
    return value;
  }

  /** Waits for the kernel, since HIP reports none before that, and notes it. */
  private static void finish(String function) throws IOException {
    Gpu.check(GPU.synchronize());
    TaskContext task = TaskContext.get();
    String line =
        String.format(
            "%s %s %d %d %d",
            function,
            SparkEnv.get().executorId(),
            task.stageId(),
            task.taskAttemptId(),
            task.attemptNumber());
    Files.write(Paths.get(System.getProperty("launches")), singletonList(line), CREATE, APPEND);
  }
}
