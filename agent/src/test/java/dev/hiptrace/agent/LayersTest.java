package dev.hiptrace.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The layers that {@code docs/architecture.md} shows: code may use only what lies below it. */
class LayersTest {
  private static final Path PROBE = Path.of("src/main/c");

  /** Lowest first. Folders in one group may not use each other. */
  private static final List<Set<String>> PROBE_LAYERS =
      List.of(
          Set.of("base"),
          Set.of("store"),
          Set.of("jvm"),
          Set.of("record"),
          Set.of("hip", "cuda", "roctx", "nvtx"),
          Set.of("entry"));

  private static final List<Set<String>> AGENT_LAYERS =
      List.of(
          Set.of("messages", "options", "jdk"),
          Set.of("probe"),
          Set.of("ffm", "drain", "learning"),
          Set.of("session"),
          Set.of("agent"));

  @Test
  void theAgentsPackagesUseOnlyLowerOnes() throws IOException {
    Map<String, Set<String>> uses = new TreeMap<>();
    for (Path file : agentSources()) {
      // A class that is loaded by name is in a string, and is not used by this one's code.
      List<String> used = matches("[ (<]dev\\.hiptrace\\.agent\\.([\\w.]+)", file);
      uses.put(
          file.getParent().getFileName() + "/" + file.getFileName(),
          used.stream()
              .map(
                  name ->
                      Character.isUpperCase(name.charAt(0))
                          ? "agent/" + name
                          : name.replace('.', '/'))
              .collect(Collectors.toSet()));
    }

    assertThat(uses.get("agent/Tracer.java")).contains("session/Session");
    assertThat(wrongUses(uses, AGENT_LAYERS)).isEmpty();
  }

  private static List<Path> agentSources() throws IOException {
    return files(Path.of("src")).stream()
        .filter(
            file -> !file.startsWith("src/test") && file.toString().contains("/hiptrace/agent/"))
        .toList();
  }

  @Test
  void theProbesIncludesPointToLowerLayers() throws IOException {
    assertThat(wrongUses(includes(), PROBE_LAYERS)).isEmpty();
  }

  @Test
  void theProbesModulesMakeNoCircle() throws IOException {
    assertThat(inOrAboveCircles(includes())).isEmpty();
  }

  @Test
  void aWrongUseAndACircleAreBothFound() {
    Map<String, Set<String>> uses =
        Map.of(
            "hip/a", Set.of("hip/b", "cuda/c", "base/d"),
            "hip/b", Set.of("hip/a"),
            "base/d", Set.of("store/e"));

    assertThat(wrongUses(uses, PROBE_LAYERS))
        .containsExactlyInAnyOrder("hip/a uses cuda/c", "base/d uses store/e");
    assertThat(inOrAboveCircles(uses)).containsExactly("hip/a", "hip/b");
  }

  /** A module is a header and its source. */
  private static Map<String, Set<String>> includes() throws IOException {
    Map<String, Set<String>> uses = new TreeMap<>();
    for (Path file : files(PROBE)) {
      String module = PROBE.relativize(file).toString().replaceAll("\\.\\w$", "");
      Set<String> used = uses.computeIfAbsent(module, _ -> new TreeSet<>());
      used.addAll(matches("#\\s*include\\s*\"(.*)\\.\\w\"", file));
      used.remove(module);
    }
    assertThat(uses).containsKey("entry/exports");
    return uses;
  }

  private static List<String> wrongUses(Map<String, Set<String>> uses, List<Set<String>> layers) {
    List<String> wrong = new ArrayList<>();
    uses.forEach(
        (user, used) ->
            used.stream()
                .filter(one -> !folder(one).equals(folder(user)))
                .filter(one -> level(one, layers) >= level(user, layers))
                .forEach(one -> wrong.add(user + " uses " + one)));
    return wrong;
  }

  private static String folder(String module) {
    return module.split("/", 2)[0];
  }

  private static int level(String module, List<Set<String>> layers) {
    return layers.indexOf(
        layers.stream()
            .filter(layer -> layer.contains(folder(module)))
            .findFirst()
            .orElseThrow(() -> new AssertionError(module + " is in no layer")));
  }

  /** What remains when those that use none of the others are taken away, again and again. */
  private static Set<String> inOrAboveCircles(Map<String, Set<String>> uses) {
    Set<String> left = new TreeSet<>(uses.keySet());
    boolean shrank = true;
    while (shrank) {
      shrank = left.removeIf(module -> uses.get(module).stream().noneMatch(left::contains));
    }
    return left;
  }

  private static List<Path> files(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  private static List<String> matches(String regex, Path file) throws IOException {
    return Pattern.compile(regex)
        .matcher(Files.readString(file))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
