package dev.hiptrace.spark;

import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/**
 * Tags each task's GPU work with its stage and query, and copies each executor's trace to {@code
 * spark.hiptrace.copyTo}. Name this class in {@code spark.plugins}.
 */
public final class HiptracePlugin implements SparkPlugin {
  @Override
  public @Nullable DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new TracedExecutor();
  }
}
