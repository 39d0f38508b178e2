package dev.hiptrace.spark;

import static java.util.Objects.requireNonNull;

import org.apache.spark.SparkContext$;
import org.apache.spark.SparkEnv;
import org.apache.spark.executor.CoarseGrainedExecutorBackend;
import org.apache.spark.executor.ExecutorBackend;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import scala.Option;

/**
 * Finds a running task's job. Spark's API does not tell, and asking the driver would hold the task
 * up, so this looks inside Spark. Another release may make it fail in any way.
 */
final class JobIds {
  private JobIds() {}

  static String ofTask(long taskId) {
    Option<ExecutorBackend> backend = SparkEnv.get().executorBackend();
    if (backend.isDefined() && backend.get() instanceof CoarseGrainedExecutorBackend) {
      CoarseGrainedExecutorBackend remote = (CoarseGrainedExecutorBackend) backend.get();
      return requireNonNull(remote.executor().runningTasks().get(taskId))
          .task()
          .jobId()
          .get()
          .toString();
    }
    // In local mode the scheduler is in this JVM. A task set's priority is its job's id.
    TaskSchedulerImpl scheduler =
        (TaskSchedulerImpl) SparkContext$.MODULE$.getActive().get().taskScheduler();
    return Integer.toString(
        requireNonNull(scheduler.taskIdToTaskSetManager().get(taskId)).taskSet().priority());
  }
}
