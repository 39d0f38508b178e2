package dev.hiptrace.it.contexts;

import com.sun.net.httpserver.HttpServer;
import dev.hiptrace.it.portable.Gpu;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Knows OpenTelemetry and not hiptrace. For each launch it prints where that was, and the ids that
 * it must have.
 */
public final class Telemetry {
  private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";

  private static Gpu gpu;

  private Telemetry() {}

  public static void main(String[] arguments) throws Exception {
    Span outer = span("00000000000000a1");
    Span inner = span("00000000000000b2");
    ExecutorService pool = Executors.newFixedThreadPool(1);
    try (Scope inOuter = outer.makeCurrent()) {
      gpu = Gpu.open();
      launch("before the GPU was opened", outer);
      try (Scope inInner = inner.makeCurrent()) {
        launch("nested", inner);
        pool.submit(() -> launch("submitted", inner)).get();
        pool.execute(() -> launch("executed", inner));
      }
      CompletableFuture.runAsync(() -> launch("stage", outer), pool).get();
      try (Scope inNone = Context.root().makeCurrent()) {
        launch("root", Span.getInvalid());
      }
      launch("restored", outer);
    }
    pool.submit(() -> launch("later task", Span.getInvalid())).get();
    pool.submit(Context.root().with(inner).wrap(() -> launch("wrapped", inner))).get();
    launch("outside", Span.getInvalid());
    serveOneRequest(pool);
    Pools.finish(pool);
  }

  /** OpenTelemetry's agent gives the handler a span, for which the application has no code. */
  private static void serveOneRequest(ExecutorService pool) throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    server.setExecutor(pool);
    server.createContext(
        "/",
        exchange -> {
          launch("served", Span.current());
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.start();
    URI address =
        new URI(
            "http",
            null,
            loopback.getHostAddress(),
            server.getAddress().getPort(),
            "/",
            null,
            null);
    address.toURL().openConnection(Proxy.NO_PROXY).getInputStream().close();
    server.stop(0);
  }

  private static Span span(String id) {
    return Span.wrap(
        SpanContext.create(TRACE, id, TraceFlags.getSampled(), TraceState.getDefault()));
  }

  private static void launch(String where, Span span) {
    Gpu.check(gpu.launch());
    SpanContext ids = span.getSpanContext();
    String tags = "{trace_id=" + ids.getTraceId() + ", span_id=" + ids.getSpanId() + "}";
    System.out.println(where + ": " + (ids.isValid() ? tags : "{}"));
  }
}
