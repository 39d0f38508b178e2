package com.acme.torch;

import static com.acme.torch.Transformer.BATCH;
import static com.acme.torch.Transformer.IMAGE_SIDE;
import static org.bytedeco.pytorch.global.torch.randint;
import static org.bytedeco.pytorch.global.torch.randn;

import org.bytedeco.pytorch.Tensor;
import org.bytedeco.pytorch.global.torch.ScalarType;

/** A batch of random images on the host, and their labels. */
final class Images {
  final Tensor labels =
      Torch.toGpu(randint(Transformer.CLASSES, new long[] {BATCH}), ScalarType.Long);
  private final Tensor pixels = randn(BATCH, 3, IMAGE_SIDE, IMAGE_SIDE);

  Tensor upload() {
    return Torch.toGpu(pixels, ScalarType.BFloat16);
  }
}
