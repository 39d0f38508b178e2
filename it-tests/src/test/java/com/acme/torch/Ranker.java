package com.acme.torch;

import static org.bytedeco.pytorch.global.torch.layer_norm;
import static org.bytedeco.pytorch.global.torch.linear;
import static org.bytedeco.pytorch.global.torch.randn;
import static org.bytedeco.pytorch.global.torch.relu;

import java.util.List;
import java.util.stream.Stream;
import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.NoGradGuard;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch.ScalarType;

/** Inference with a model so small that each kernel ends before the next is launched. */
public final class Ranker {
  private static final int CANDIDATES = 8;
  private static final int WIDTH = 128;

  private final Tensor features = randn(CANDIDATES, WIDTH);
  private final List<Layer> layers = Stream.generate(Layer::new).limit(6).toList();
  private final Tensor head = Torch.weights(1, WIDTH);

  /** Returns the candidates' mean score, and so waits for the GPU. */
  public float score() {
    try (PointerScope _ = new PointerScope();
        NoGradGuard _ = new NoGradGuard()) {
      Tensor x = Torch.toGpu(features, ScalarType.BFloat16);
      for (Layer layer : layers) {
        x = layer.forward(x);
      }
      return linear(x, head).mean().item_float();
    }
  }

  private static final class Layer {
    final Tensor weights = Torch.weights(WIDTH, WIDTH);
    final Tensor bias = Torch.weights(WIDTH);

    Tensor forward(Tensor x) {
      Tensor normal = layer_norm(x, WIDTH);
      Tensor hidden = linear(normal, weights, bias);
      return x.add(relu(hidden));
    }
  }
}
