package dev.hiptrace.it.cuda;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The agent's cost on an NVIDIA GPU, in rounds in which the set-ups take turns. The arguments are
 * the number of rounds and any of the parts. {@code PART:ROUNDS} gives a part its own number.
 */
final class GpuBenchmark {
  private static final List<String> PARTS =
      Stream.concat(
              TorchBenchmark.PARTS.stream(), Stream.of("launch", "always-on", "blas", "threads"))
          .toList();

  private GpuBenchmark() {}

  public static void main(String[] arguments) throws InterruptedException {
    Map<String, Integer> rounds = roundsByPart(arguments);
    List<String> ofTorch = rounds.keySet().stream().filter(TorchBenchmark.PARTS::contains).toList();
    try (TorchBenchmark torch = new TorchBenchmark(ofTorch)) {
      ofTorch.forEach(part -> torch.measure(part, rounds.remove(part)));
    } catch (IOException e) {
      Contest.report("PyTorch", e);
      ofTorch.forEach(rounds::remove);
    }
    for (String part : rounds.keySet()) {
      try {
        measure(part, new LaunchBenchmark(rounds.get(part)));
      } catch (IOException e) {
        Contest.report(part, e);
      }
    }
    if (Contest.hasAnyFailed()) {
      System.out.println("Some set-ups FAILED; their figures do not count.");
      System.exit(1);
    }
    System.out.println("The traces' counts are right.");
  }

  private static Map<String, Integer> roundsByPart(String[] arguments) {
    String rounds = arguments.length > 0 ? arguments[0] : "7";
    Map<String, Integer> byPart = new LinkedHashMap<>();
    for (String part :
        arguments.length > 1 ? List.of(arguments).subList(1, arguments.length) : PARTS) {
      String[] words = (part + ":" + rounds).split(":", -1);
      if (!PARTS.contains(words[0])) {
        throw new IllegalArgumentException("no part is named " + words[0] + "; there are " + PARTS);
      }
      byPart.put(words[0], Integer.parseInt(words[1]));
    }
    return byPart;
  }

  private static void measure(String part, LaunchBenchmark benchmark)
      throws IOException, InterruptedException {
    switch (part) {
      case "launch" -> benchmark.launch();
      case "always-on" -> benchmark.alwaysOn();
      case "blas" -> benchmark.blas();
      default -> benchmark.threads();
    }
  }
}
