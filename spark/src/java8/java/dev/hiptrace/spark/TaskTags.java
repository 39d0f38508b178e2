package dev.hiptrace.spark;

import dev.hiptrace.Context;
import dev.hiptrace.Hiptrace;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** Gives a task's thread its contexts for as long as the task runs. */
final class TaskTags {
  private static final String SQL_EXECUTION = "spark.sql.execution.id";

  private final ThreadLocal<Deque<Context>> open = ThreadLocal.withInitial(ArrayDeque::new);
  private final AtomicBoolean lackedAJob = new AtomicBoolean();
  private final SparkConf conf;
  private final String executor;
  private final Consumer<String> say;

  TaskTags(SparkConf conf, String executor, Consumer<String> say) {
    this.conf = conf;
    this.executor = executor;
    this.say = say;
  }

  void begin(TaskContext task) {
    // Spark does not report the end of a task that fails in some ways.
    end();
    tag("spark.app", conf.getAppId());
    tag("spark.executor", executor);
    tag("spark.sql", task.getLocalProperty(SQL_EXECUTION));
    tag("spark.job", jobOf(task));
    tag("spark.stage", Integer.toString(task.stageId()));
    tag("spark.task", Long.toString(task.taskAttemptId()));
    tag("spark.attempt", Integer.toString(task.attemptNumber()));
  }

  void end() {
    for (Deque<Context> tags = open.get(); !tags.isEmpty(); ) {
      tags.pop().close();
    }
  }

  private void tag(String key, @Nullable String value) {
    if (value != null) {
      open.get().push(Hiptrace.context(key, value));
    }
  }

  private @Nullable String jobOf(TaskContext task) {
    try {
      return JobIds.ofTask(task.taskAttemptId());
    } catch (RuntimeException | LinkageError e) {
      if (!lackedAJob.getAndSet(true)) {
        say.accept("cannot find a task's job (" + e + "), so its work has no spark.job.");
      }
      return null;
    }
  }
}
