package dev.hiptrace.tools;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.hiptrace.gpu.Gpu;
import dev.hiptrace.gpu.GpuException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The buffers and the stream for copies in one direction. */
final class Channel implements AutoCloseable {
  private final Gpu gpu;
  private final Route route;
  private final MemorySegment from;
  private final MemorySegment to;

  /** The GPU that runs the copies, and owns the stream and the events. */
  final int ordinal;

  final MemorySegment stream;
  final MemorySegment start;
  final MemorySegment stop;

  Channel(Gpu gpu, Route route, long capacityBytes) {
    this.gpu = gpu;
    this.route = route;
    ordinal = (route.source().host() ? route.destination() : route.source()).ordinal();
    from = allocate(route.source(), capacityBytes);
    to = allocate(route.destination(), capacityBytes);
    gpu.select(ordinal);
    stream = gpu.createStream();
    start = gpu.createEvent();
    stop = gpu.createEvent();
  }

  void copy(long bytes) {
    gpu.copyAsync(to, from, bytes, stream);
  }

  /** Puts the content in the source, and its inverse in the destination. */
  void fill(Content content, long bytes) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment staging = arena.allocate(bytes);
      write(route.source(), from, filled(staging, content));
      write(route.destination(), to, filled(staging, content.inverted()));
    }
  }

  void validate(Content content, long bytes) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment arrived = arena.allocate(bytes);
      select(route.destination());
      if (route.destination().host()) {
        arrived.copyFrom(to.asSlice(0, bytes));
      } else {
        gpu.copyToHost(arrived, to);
      }
      for (long i = 0; i < bytes; i++) {
        if (arrived.get(JAVA_BYTE, i) != content.at(i)) {
          throw new GpuException(
              "the copy " + route.label() + " is wrong at byte " + i + " of " + bytes);
        }
      }
    }
  }

  @Override
  public void close() {
    gpu.select(ordinal);
    gpu.destroyEvent(start);
    gpu.destroyEvent(stop);
    gpu.destroyStream(stream);
    free(route.source(), from);
    free(route.destination(), to);
  }

  private static MemorySegment filled(MemorySegment segment, Content content) {
    for (long i = 0; i < segment.byteSize(); i++) {
      segment.set(JAVA_BYTE, i, content.at(i));
    }
    return segment;
  }

  private void write(Device owner, MemorySegment buffer, MemorySegment data) {
    select(owner);
    if (owner.host()) {
      buffer.copyFrom(data);
    } else {
      gpu.copyToDevice(buffer, data);
      gpu.synchronize();
    }
  }

  private MemorySegment allocate(Device owner, long bytes) {
    select(owner);
    return owner.host() ? gpu.allocatePinned(bytes) : gpu.allocate(bytes);
  }

  private void free(Device owner, MemorySegment buffer) {
    select(owner);
    if (owner.host()) {
      gpu.freePinned(buffer);
    } else {
      gpu.free(buffer);
    }
  }

  private void select(Device owner) {
    gpu.select(owner.host() ? ordinal : owner.ordinal());
  }
}
