package dev.hiptrace.it.cuda;

import com.acme.torch.Ranker;
import com.acme.torch.Torch;
import com.acme.torch.Training;
import dev.hiptrace.Hiptrace;
import dev.hiptrace.Range;
import dev.hiptrace.it.bench.Resident;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.HashMap;
import java.util.Map;

/**
 * A {@link Contender}'s program for PyTorch. Its loops are train and infer, and each turn is in a
 * range of the loop's name.
 */
final class TorchLoops {
  /** The first steps make more kernels than the rest, so they are in no turn. */
  private static final int FIRST_STEPS = 3;

  private final Training training = new Training();
  private final Ranker ranker = new Ranker();
  private final Map<String, Long> steps = new HashMap<>();

  public static void main(String[] arguments) throws Exception {
    Setup.startFloor(arguments);
    Torch.load();
    TorchLoops loops = new TorchLoops();
    for (int i = 0; i < FIRST_STEPS; i++) {
      loops.step("train");
      loops.step("infer");
    }
    Contender.serve(loops::answer);
  }

  private double answer(String request, String argument) throws IOException {
    return switch (request) {
      case "train", "infer" -> turn(request, Integer.parseInt(argument));
      case "steps" -> steps.getOrDefault(argument, 0L).doubleValue();
      case "profiler" -> (double) Torch.function("profiler", argument).call();
      case "sampler", "counters" -> switchOver(request, Long.parseLong(argument));
      case "megabytes" -> Resident.megabytes();
      default -> throw new IllegalArgumentException(request);
    };
  }

  private static double switchOver(String what, long on) {
    new Native(SymbolLookup.libraryLookup("libhiptrace.so", Arena.global()))
        .call("hiptrace_switch_" + what, on);
    return (double) on;
  }

  /** Returns the nanoseconds of one step. */
  private double turn(String loop, int milliseconds) {
    try (Range _ = Hiptrace.range(loop)) {
      long beginNs = System.nanoTime();
      long count = 0;
      do {
        step(loop);
        count++;
      } while (System.nanoTime() - beginNs < milliseconds * 1_000_000L);
      long elapsedNs = System.nanoTime() - beginNs;
      steps.merge(loop, count, Long::sum);
      return (double) elapsedNs / count;
    }
  }

  private void step(String loop) {
    if (loop.equals("train")) {
      training.step();
    } else {
      ranker.score();
    }
  }
}
