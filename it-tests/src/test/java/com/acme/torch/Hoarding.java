package com.acme.torch;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.pytorch.Tensor;

/** Trains correctly, but keeps a batch on the GPU after each step. */
public final class Hoarding {
  private Hoarding() {}

  public static void main(String[] arguments) {
    Torch.load();
    Training training = new Training();
    Images images = new Images();
    List<Tensor> kept = new ArrayList<>();
    float loss = Float.NaN;
    for (int i = 0; i < 400; i++) {
      loss = training.step();
      kept.add(images.upload().repeat(8, 1, 1, 1));
    }
    System.out.println("result " + loss + " with " + kept.size() + " batches");
  }
}
