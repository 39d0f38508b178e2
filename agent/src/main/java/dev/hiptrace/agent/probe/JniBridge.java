package dev.hiptrace.agent.probe;

import dev.hiptrace.hooks.HiptraceHooks;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The bridge before JDK 22. The probe registers the native methods, in {@code entry/jni_bridge.c}.
 */
final class JniBridge implements Bridge {
  private final Map<String, Long> functions = new ConcurrentHashMap<>();

  JniBridge() {
    HiptraceHooks.registerBridge(JniBridge.class);
  }

  @Override
  public long call(String function, long first, long second) {
    return callWithWords(addressOf(function), first, second);
  }

  @Override
  public long call(String function, byte[] data) {
    return callWithData(addressOf(function), data);
  }

  @Override
  public native ByteBuffer memory(long address, int sizeBytes);

  private long addressOf(String function) {
    Long address = functions.get(function);
    if (address == null) {
      address = find("hiptrace_" + function);
      functions.put(function, address);
    }
    return address;
  }

  private static native long find(String name);

  private static native long callWithWords(long function, long first, long second);

  private static native long callWithData(long function, byte[] data);
}
