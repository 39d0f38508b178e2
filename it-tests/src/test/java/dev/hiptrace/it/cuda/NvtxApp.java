package dev.hiptrace.it.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;

/**
 * Calls each kind of NVTX function through FFM, and prints what those return that return a level.
 */
final class NvtxApp {
  private static final int ASCII = 1;
  private static final int WIDE = 2;
  private static final int REGISTERED = 3;

  private final Native nvtx = Native.named("NVTX");

  public static void main(String[] arguments) throws Throwable {
    new NvtxApp().annotate();
  }

  private void annotate() throws Throwable {
    System.out.println(nvtx.call("nvtxRangePushA", Native.text("outer")));
    nvtx.call("nvtxRangePushW", wide("wide \u00e9\u20ac\ud83d\ude00"));
    nvtx.call("nvtxRangePushEx", event(ASCII, Native.text("event")));
    nvtx.call("nvtxMarkA", Native.text("mark"));
    nvtx.call("nvtxMarkW", wide("wide mark"));
    nvtx.call("nvtxMarkEx", event(WIDE, wide("event mark")));
    for (int i = 0; i < 3; i++) {
      System.out.println(nvtx.call("nvtxRangePop"));
    }
    long id = handle("nvtxRangeStartA", Native.text("started"), 0);
    Thread other = Thread.ofPlatform().start(() -> nvtx.call("nvtxRangeEnd", id));
    other.join();
    nvtx.call("nvtxRangeEnd", handle("nvtxRangeStartW", wide("started wide"), 0));
    nvtx.call("nvtxRangeEnd", handle("nvtxRangeStartEx", event(0, 0), 0));

    long domain = handle("nvtxDomainCreateA", Native.text("library"), 0);
    long name = handle("nvtxDomainRegisterStringA", domain, Native.text("registered"));
    nvtx.call("nvtxDomainRangePushEx", domain, event(REGISTERED, name));
    nvtx.call("nvtxDomainRangePop", domain);
    domain = handle("nvtxDomainCreateW", wide("wide library"), 0);
    name = handle("nvtxDomainRegisterStringW", domain, wide("wide registered"));
    nvtx.call("nvtxDomainMarkEx", domain, event(REGISTERED, name));
    nvtx.call(
        "nvtxDomainRangeEnd",
        domain,
        handle("nvtxDomainRangeStartEx", domain, event(REGISTERED, name)));
  }

  private long handle(String function, long first, long second) throws Throwable {
    FunctionDescriptor type = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG);
    return (long)
        Linker.nativeLinker()
            .downcallHandle(nvtx.symbols().find(function).orElseThrow(), type)
            .invokeExact(first, second);
  }

  private static long wide(String text) {
    return Arena.global().allocateFrom(JAVA_INT, (text + "\0").codePoints().toArray()).address();
  }

  /** An nvtxEventAttributes_t of version 3 and 48 bytes. */
  private static long event(int textType, long text) {
    return Arena.global().allocateFrom(JAVA_LONG, 48 << 16 | 3, 0, 0, 0, textType, text).address();
  }
}
