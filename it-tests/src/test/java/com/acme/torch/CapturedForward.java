package com.acme.torch;

import static org.bytedeco.pytorch.global.torch.cuda_synchronize;

import org.bytedeco.pytorch.NoGradGuard;
import org.bytedeco.pytorch.Tensor;

/** The transformer's forward pass as a CUDA graph. */
public final class CapturedForward {
  private final Torch.Function replay = Torch.function("graph", "replay");
  private final Transformer model = new Transformer();
  private final Tensor batch = new Images().upload();
  private final Tensor scores = capture();

  private Tensor capture() {
    try (NoGradGuard _ = new NoGradGuard()) {
      cuda_synchronize();
      Torch.function("graph", "leave_default_stream").call();
      // The libraries set themselves up for a stream at its first use, which no capture allows.
      model.forward(batch);
      cuda_synchronize();
      Torch.function("graph", "begin_capture").call();
      Tensor result = model.forward(batch);
      Torch.function("graph", "end_capture").call();
      return result;
    }
  }

  float run() {
    replay.call();
    return scores.mean().item_float();
  }
}
