package dev.hiptrace.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoAgentTest {
  @Test
  void thePluginSaysOneLineAndDoesNothing(@TempDir Path copies) {
    SparkConf conf = new SparkConf(false).set("spark.hiptrace.copyTo", copies.toString());
    PluginContext context =
        (PluginContext)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {PluginContext.class},
                (proxy, method, arguments) -> method.getName().equals("conf") ? conf : "3");
    ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    PrintStream real = System.err;
    System.setErr(new PrintStream(stderr, true, UTF_8));
    try {
      ExecutorPlugin plugin = new HiptracePlugin().executorPlugin();
      plugin.init(context, Map.of());
      plugin.onTaskStart();
      plugin.onTaskSucceeded();
      plugin.shutdown();
    } finally {
      System.setErr(real);
    }
    assertThat(stderr.toString(UTF_8).lines())
        .singleElement()
        .asString()
        .contains("has no agent", "spark.executor.extraJavaOptions");
    assertThat(copies).isEmptyDirectory();
  }
}
