package com.acme.torch;

import static org.bytedeco.pytorch.global.torch.cross_entropy_loss;

import org.bytedeco.javacpp.PointerScope;
import org.bytedeco.pytorch.Adam;
import org.bytedeco.pytorch.AdamOptions;
import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.TensorVector;

/** Trains the transformer. PyTorch runs the backward pass on a native thread of its own. */
public final class Training {
  private final Images images = new Images();
  private final Transformer model = new Transformer();
  private final Adam optimizer =
      new Adam(new TensorVector(model.parameters.toArray(new Tensor[0])), new AdamOptions(1e-4));

  /** Returns the loss, and so waits for the GPU. */
  public float step() {
    try (PointerScope _ = new PointerScope()) {
      Tensor batch = images.upload();
      optimizer.zero_grad();
      Tensor scores = model.forward(batch);
      Tensor loss = cross_entropy_loss(scores, images.labels);
      loss.backward();
      optimizer.step();
      return loss.item_float();
    }
  }
}
