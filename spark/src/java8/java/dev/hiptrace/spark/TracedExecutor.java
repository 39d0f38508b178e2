package dev.hiptrace.spark;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.spark.copy.Copier;
import dev.hiptrace.spark.copy.TraceCopy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** The plugin in one executor. Nothing that goes wrong here reaches Spark. */
final class TracedExecutor implements ExecutorPlugin {
  private interface Step {
    void run() throws Exception;
  }

  /** Hadoop gives a shutdown hook 30 s. */
  private static final Duration LAST_COPY_LIMIT = Duration.ofSeconds(20);

  private final AtomicBoolean hasFailed = new AtomicBoolean();
  private volatile @Nullable TaskTags tags;
  private volatile @Nullable Copier copier;

  @Override
  public void init(PluginContext context, Map<String, String> unused) {
    guarded(() -> start(context.conf(), context.executorID()));
  }

  private void start(SparkConf conf, String executor)
      throws IOException, ReflectiveOperationException {
    AgentLink agent = AgentLink.find();
    if (agent == null) {
      say(
          "the Spark plugin does nothing, because this JVM has no agent; add -javaagent to spark."
              + (isLocal(executor) ? "driver" : "executor")
              + ".extraJavaOptions.");
      return;
    }
    Path folder = agent.openTrace();
    if (folder == null) {
      return;
    }
    tags = new TaskTags(conf, executor, TracedExecutor::say);
    CopySettings settings = new CopySettings(conf, TracedExecutor::say);
    if (!settings.wantsACopy()) {
      return;
    }
    String name = "executor-" + executor + "-" + folder.getFileName();
    copier =
        new Copier(
            () -> new TraceCopy(folder, settings.hadoop(), settings.folder(name)),
            // A driver may go on to use the GPU, or start another Spark context.
            isLocal(executor) ? Hiptrace::flush : agent::finishTrace,
            settings.interval(),
            TracedExecutor::say);
    // A worker may send SIGTERM while the executor is stopping, and Spark's own hook does not wait
    // for a stop that has begun. This one comes before Hadoop closes its file systems.
    ShutdownHookManager.get()
        .addShutdownHook(this::shutdown, FileSystem.SHUTDOWN_HOOK_PRIORITY + 1);
  }

  private static boolean isLocal(String executor) {
    return executor.equals("driver");
  }

  @Override
  public void onTaskStart() {
    Copier copies = copier;
    if (copies != null) {
      // Not earlier, because in local mode the application gets its id after the plugin's start.
      guarded(copies::start);
    }
    TaskTags current = tags;
    if (current != null) {
      guarded(() -> current.begin(TaskContext.get()));
    }
  }

  @Override
  public void onTaskSucceeded() {
    endTask();
  }

  @Override
  public void onTaskFailed(TaskFailedReason reason) {
    endTask();
  }

  private void endTask() {
    TaskTags current = tags;
    if (current != null) {
      guarded(current::end);
    }
  }

  @Override
  public void shutdown() {
    Copier copies = copier;
    if (copies != null) {
      guarded(() -> copies.finish(LAST_COPY_LIMIT));
    }
  }

  private void guarded(Step step) {
    try {
      step.run();
    } catch (NoSuchMethodException | NoSuchMethodError e) {
      fail(e + "; the agent, and any hiptrace-bootstrap jar, must be as new as the plugin");
    } catch (Exception | LinkageError e) {
      fail(e.toString());
    }
  }

  private void fail(String reason) {
    if (!hasFailed.getAndSet(true)) {
      say("the Spark plugin failed (" + reason + "). Tags or copies may be missing.");
    }
  }

  private static void say(String text) {
    System.err.println("hiptrace: " + text);
  }
}
