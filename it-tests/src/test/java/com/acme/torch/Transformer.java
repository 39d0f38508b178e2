package com.acme.torch;

import static org.bytedeco.pytorch.global.torch.conv2d;
import static org.bytedeco.pytorch.global.torch.gelu;
import static org.bytedeco.pytorch.global.torch.layer_norm;
import static org.bytedeco.pytorch.global.torch.linear;
import static org.bytedeco.pytorch.global.torch.scaled_dot_product_attention;

import java.util.ArrayList;
import java.util.List;
import org.bytedeco.pytorch.Tensor;

/** A small vision transformer, which sorts images into classes. */
public final class Transformer {
  static final int BATCH = 64;
  static final int IMAGE_SIDE = 18;
  static final int CLASSES = 10;
  private static final int TOKENS = (IMAGE_SIDE - 2) * (IMAGE_SIDE - 2);
  private static final int WIDTH = 512;
  private static final int HEADS = 8;

  final List<Tensor> parameters = new ArrayList<>();
  private final Tensor stem = parameter(WIDTH, 3, 3, 3);
  private final Tensor head = parameter(CLASSES, WIDTH);
  private final List<Block> blocks = List.of(new Block(), new Block(), new Block(), new Block());

  Tensor forward(Tensor images) {
    Tensor x = conv2d(images, stem).view(BATCH, WIDTH, TOKENS).transpose(1, 2).contiguous();
    for (Block block : blocks) {
      x = block.forward(x);
    }
    return linear(x.mean(1), head);
  }

  private Tensor parameter(long... shape) {
    Tensor weights = Torch.weights(shape);
    weights.set_requires_grad(true);
    parameters.add(weights);
    return weights;
  }

  private final class Block {
    final Attention attention = new Attention();
    final Mlp mlp = new Mlp();

    Tensor forward(Tensor x) {
      Tensor attended = x.add(attention.forward(layer_norm(x, WIDTH)));
      return attended.add(mlp.forward(layer_norm(attended, WIDTH)));
    }
  }

  private final class Attention {
    final Tensor query = parameter(WIDTH, WIDTH);
    final Tensor key = parameter(WIDTH, WIDTH);
    final Tensor value = parameter(WIDTH, WIDTH);
    final Tensor output = parameter(WIDTH, WIDTH);

    Tensor forward(Tensor x) {
      Tensor queries = heads(x, query);
      Tensor keys = heads(x, key);
      Tensor values = heads(x, value);
      Tensor mixed = scaled_dot_product_attention(queries, keys, values);
      return linear(mixed.transpose(1, 2).reshape(BATCH, TOKENS, WIDTH), output);
    }

    private static Tensor heads(Tensor x, Tensor weights) {
      return linear(x, weights).view(BATCH, TOKENS, HEADS, WIDTH / HEADS).transpose(1, 2);
    }
  }

  private final class Mlp {
    final Tensor up = parameter(4 * WIDTH, WIDTH);
    final Tensor bias = parameter(4 * WIDTH);
    final Tensor down = parameter(WIDTH, 4 * WIDTH);

    Tensor forward(Tensor x) {
      Tensor hidden = linear(x, up, bias);
      Tensor active = gelu(hidden);
      return linear(active, down);
    }
  }
}
