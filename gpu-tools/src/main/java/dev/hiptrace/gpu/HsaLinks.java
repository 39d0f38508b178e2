package dev.hiptrace.gpu;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Asks HSA, the layer under HIP, about links. HIP itself knows no distances and no CPU. */
final class HsaLinks {
  private static final List<String> TYPES =
      List.of("HyperTransport", "QPI", "PCIe", "InfiniBand", "xGMI");

  private static final int DEVICE_TYPE = 17;
  private static final int TYPE_GPU = 1;
  private static final int BUS_DEVICE_FUNCTION = 0xA006;
  private static final int DOMAIN = 0xA00F;
  private static final int NEAREST_CPU = 0xA113;
  private static final int HOP_COUNT = 1;
  private static final int HOPS = 2;

  // The size of hsa_amd_memory_pool_link_info_t, and the offsets of two of its fields.
  private static final long HOP_BYTES = 28;
  private static final long HOP_TYPE = 20;
  private static final long HOP_DISTANCE = 24;

  private final NativeLibrary library;
  private final MemorySegment answer = Arena.ofAuto().allocate(JAVA_LONG);

  /** HSA's symbols are found through HIP, so they are those of the copy that HIP started. */
  HsaLinks(NativeLibrary hip) {
    this.library = hip;
  }

  Optional<Link> toHost(String pciAddress) {
    return agentAt(pciAddress).flatMap(gpu -> link(gpu, attribute(gpu, NEAREST_CPU)));
  }

  Optional<Link> between(String pciAddress, String peerAddress) {
    return agentAt(pciAddress)
        .flatMap(gpu -> agentAt(peerAddress).flatMap(peer -> link(gpu, peer)));
  }

  private Optional<Long> agentAt(String pciAddress) {
    return list("hsa_iterate_agents").stream()
        .filter(agent -> attribute(agent, DEVICE_TYPE) == TYPE_GPU)
        .filter(agent -> pciAddress(agent).equals(pciAddress))
        .findFirst();
  }

  private String pciAddress(long agent) {
    long id = attribute(agent, BUS_DEVICE_FUNCTION);
    return String.format(
        Locale.ROOT,
        "%04x:%02x:%02x.%x",
        attribute(agent, DOMAIN),
        (id >> 8) & 0xff,
        (id >> 3) & 0x1f,
        id & 7);
  }

  /** HSA describes the way from an agent to a memory pool; an owner's first pool is global. */
  private Optional<Link> link(long agent, long owner) {
    List<Long> pools = list("hsa_amd_agent_iterate_memory_pools", owner);
    if (pools.isEmpty()) {
      return Optional.empty();
    }
    call("hsa_amd_agent_memory_pool_get_info", agent, pools.getFirst(), HOP_COUNT, answer);
    int count = answer.get(JAVA_INT, 0);
    if (count == 0) {
      return Optional.empty();
    }
    MemorySegment hops = Arena.ofAuto().allocate(count * HOP_BYTES, Integer.BYTES);
    call("hsa_amd_agent_memory_pool_get_info", agent, pools.getFirst(), HOPS, hops);
    int distance = 0;
    for (int hop = 0; hop < count; hop++) {
      distance += hops.get(JAVA_INT, hop * HOP_BYTES + HOP_DISTANCE);
    }
    int type = hops.get(JAVA_INT, HOP_TYPE);
    return Optional.of(new Link(type < TYPES.size() ? TYPES.get(type) : "other", distance));
  }

  private long attribute(long agent, int attribute) {
    call("hsa_agent_get_info", agent, attribute, answer.fill((byte) 0));
    return answer.get(JAVA_LONG, 0);
  }

  /** Collects the handles that one of HSA's iterating functions visits. */
  private List<Long> list(String function, Object... leading) {
    List<Long> handles = new ArrayList<>();
    Visitor visitor =
        (handle, _) -> {
          handles.add(handle);
          return 0;
        };
    FunctionDescriptor shape = FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS);
    try (Arena arena = Arena.ofConfined()) {
      MethodHandle visit =
          MethodHandles.lookup().findVirtual(Visitor.class, "visit", shape.toMethodType());
      MemorySegment stub = Linker.nativeLinker().upcallStub(visit.bindTo(visitor), shape, arena);
      call(function, Stream.concat(Stream.of(leading), Stream.of(stub, NULL)).toArray());
      return handles;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private void call(String function, Object... arguments) {
    int status = library.call(function, arguments);
    if (status != 0) {
      throw new GpuException(function + " failed with status 0x" + Integer.toHexString(status));
    }
  }

  interface Visitor {
    int visit(long handle, MemorySegment data);
  }
}
