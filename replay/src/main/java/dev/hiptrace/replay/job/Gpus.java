package dev.hiptrace.replay.job;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The GPUs behind some JVMs' ordinals. Each process numbers its devices in its own way, so a GPU is
 * known by its UUID, or else by its host and PCI address. One with neither counts as not shared.
 */
public final class Gpus {
  /** A GPU as one process sees it. The ordinal is -1 where it is not known. */
  public record View(Jvm jvm, int ordinal) {}

  /** One GPU, and a cheap key for maps. */
  public static final class Gpu {
    private final List<View> views = new ArrayList<>();

    private Gpu() {}

    /** The processes that can see it, whether or not they use it, in the job's order. */
    public List<View> views() {
      return Collections.unmodifiableList(views);
    }

    /** Whether several processes can see it. */
    public boolean isShared() {
      return views.size() > 1;
    }

    /** Such as {@code name} or {@code pciAddress}. */
    public Optional<String> property(String key) {
      return ProcessFacts.deviceProperty(views.get(0).jvm, views.get(0).ordinal, key);
    }
  }

  private final Map<View, Gpu> byView = new HashMap<>();
  private final Map<Object, Gpu> byIdentity = new LinkedHashMap<>();

  public Gpus(List<Jvm> jvms) {
    for (Jvm jvm : jvms) {
      for (Map<String, String> device : jvm.trace().devices()) {
        String ordinal = device.getOrDefault("ordinal", "");
        if (ordinal.matches("\\d{1,4}")) {
          of(jvm, Integer.parseInt(ordinal));
        }
      }
    }
  }

  /** The same object for every process that sees this GPU. */
  public Gpu of(Jvm jvm, int ordinal) {
    View view = new View(jvm, ordinal);
    if (!byView.containsKey(view)) {
      Gpu gpu = byIdentity.computeIfAbsent(identity(view), unused -> new Gpu());
      // Partitions of one card may have one address, and a process that sees both tells them apart.
      if (gpu.views.stream().anyMatch(other -> other.jvm.equals(jvm))) {
        gpu = byIdentity.computeIfAbsent(List.of(identity(view), ordinal), unused -> new Gpu());
      }
      gpu.views.add(view);
      byView.put(view, gpu);
    }
    return requireNonNull(byView.get(view));
  }

  private static Object identity(View view) {
    return property(view, "uuid")
        .<Object>map(uuid -> uuid)
        .or(() -> property(view, "pciAddress").map(address -> List.of(view.jvm.host(), address)))
        .orElse(view);
  }

  private static Optional<String> property(View view, String key) {
    return ProcessFacts.deviceProperty(view.jvm, view.ordinal, key).filter(text -> !text.isEmpty());
  }
}
