package dev.hiptrace.agent.ffm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.hiptrace.agent.probe.Bridge;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The bridge from JDK 22 on. It links one shape of downcall, and not twenty. */
final class FfmBridge implements Bridge {
  private static final MethodHandle CALL =
      Linking.link(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private final Map<String, MemorySegment> functions = new ConcurrentHashMap<>();

  @Override
  public long call(String function, long first, long second) {
    MemorySegment address = functions.get(function);
    if (address == null) {
      address = Linking.ACCESS.find("hiptrace_" + function);
      functions.put(function, address);
    }
    try {
      return (long) CALL.invokeExact(address, first, second);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  @Override
  public long call(String function, byte[] data) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment copy =
          arena.allocate(data.length, Long.BYTES).copyFrom(MemorySegment.ofArray(data));
      return call(function, copy.address(), data.length);
    }
  }

  @Override
  public ByteBuffer memory(long address, int sizeBytes) {
    return Linking.ACCESS.memory(address, sizeBytes).asByteBuffer();
  }
}
