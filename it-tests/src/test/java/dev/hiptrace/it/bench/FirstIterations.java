package dev.hiptrace.it.bench;

import dev.hiptrace.it.programs.Hip;
import java.util.List;

/**
 * Prints the milliseconds that a JVM's first launches take, once HIP has started. Only a walk can
 * find the methods behind the interface.
 */
final class FirstIterations {
  static final int COUNT = 1000;

  private interface Layer {
    void forward();
  }

  private record Dense(long kernel, long stream) implements Layer {
    @Override
    public void forward() {
      Hip.launch(kernel, stream);
    }
  }

  private record Model(List<Layer> layers) implements Layer {
    @Override
    public void forward() {
      for (Layer layer : layers) {
        layer.forward();
      }
    }
  }

  private FirstIterations() {}

  public static void main(String[] arguments) {
    long stream = Hip.nonBlockingStream();
    Layer model = new Model(List.of(new Dense(Hip.kernel("EmptyKernel"), stream)));
    long beginNs = System.nanoTime();
    for (int i = 0; i < COUNT; i++) {
      model.forward();
    }
    long endNs = System.nanoTime();
    Hip.call("hipStreamSynchronize", stream);
    System.out.println((endNs - beginNs) / 1e6);
  }
}
