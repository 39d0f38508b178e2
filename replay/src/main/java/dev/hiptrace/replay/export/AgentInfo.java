package dev.hiptrace.replay.export;

import static java.lang.Long.parseLong;

import dev.hiptrace.replay.text.Bundled;
import dev.hiptrace.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** rocprofv3's {@code agent_info.csv}: the host and each GPU, with what a trace knows of them. */
final class AgentInfo {
  private static final List<String> COLUMNS =
      Bundled.text(AgentInfo.class, "agent-info-columns.txt").lines().toList();
  private static final Pattern PCI_ADDRESS =
      Pattern.compile("(\\p{XDigit}{1,8}):(\\p{XDigit}{2}):(\\p{XDigit}{2})\\.([0-7])");
  private static final Pattern GFX = Pattern.compile("gfx(\\d{1,2})(\\p{XDigit})(\\p{XDigit})");

  private AgentInfo() {}

  static void write(Trace trace, Path file) throws IOException {
    try (CsvFile csv = new CsvFile(file, String.join(",", COLUMNS))) {
      write(csv, agent(0, "CPU"));
      for (Map<String, String> device : trace.devices()) {
        write(csv, gpu(device));
      }
    }
  }

  private static void write(CsvFile csv, Map<String, Object> cells) {
    csv.row(COLUMNS.stream().map(cells::get).toArray());
  }

  private static Map<String, Object> agent(long number, String type) {
    return new HashMap<>(Map.of("Node_Id", number, "Logical_Node_Id", number, "Agent_Type", type));
  }

  private static Map<String, Object> gpu(Map<String, String> device) {
    Map<String, Object> cells = agent(count(device, "ordinal") + 1, "GPU");
    long warpSize = count(device, "warpSize");
    putIfKnown(cells, "Cu_Count", count(device, "computeUnits"));
    putIfKnown(cells, "Wave_Front_Size", warpSize);
    if (warpSize > 0) {
      putIfKnown(cells, "Max_Waves_Per_Cu", count(device, "threadsPerUnit") / warpSize);
    }
    Matcher pci = PCI_ADDRESS.matcher(device.getOrDefault("pciAddress", ""));
    if (pci.matches()) {
      cells.put("Domain", hex(pci, 1));
      cells.put("Location_Id", hex(pci, 2) << 8 | hex(pci, 3) << 3 | hex(pci, 4));
    }
    // HIP may add the target's features, as in gfx90a:xnack-.
    String architecture = device.getOrDefault("architecture", "").replaceFirst("(?s):.*", "");
    Matcher gfx = GFX.matcher(architecture);
    if (gfx.matches()) {
      cells.put(
          "Gfx_Target_Version", parseLong(gfx.group(1)) * 10_000 + hex(gfx, 2) * 100 + hex(gfx, 3));
      cells.put("Vendor_Name", "AMD");
    } else if (architecture.startsWith("sm_")) {
      cells.put("Vendor_Name", "NVIDIA");
    }
    cells.put("Name", architecture);
    cells.put("Product_Name", device.getOrDefault("name", ""));
    return cells;
  }

  private static long hex(Matcher match, int group) {
    return parseLong(match.group(group), 16);
  }

  /** Zero if the trace does not have it. */
  private static long count(Map<String, String> device, String key) {
    String text = device.getOrDefault(key, "");
    return text.matches("\\d{1,18}") ? parseLong(text) : 0;
  }

  private static void putIfKnown(Map<String, Object> cells, String column, long count) {
    if (count > 0) {
      cells.put(column, count);
    }
  }
}
