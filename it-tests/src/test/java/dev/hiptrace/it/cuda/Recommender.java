package dev.hiptrace.it.cuda;

import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;

import dev.hiptrace.Hiptrace;
import dev.hiptrace.Range;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.JCudaDriver;

/**
 * A small inference service with three faults to find: pageable copies, a wait after each launch,
 * and garbage. The report's screenshot shows its trace.
 */
final class Recommender {
  private static final int WIDTH = 2048;
  private static final int CELLS = WIDTH * WIDTH;

  private final Device device = new Device();
  private final Blas blas = new Blas();
  private final CUfunction relu = device.kernel("relu");
  private final CUfunction normalizeRow = device.kernel("normalizeRow");
  private final CUdeviceptr weights = Device.floats(CELLS);
  private final CUdeviceptr features = Device.floats(CELLS);
  private final CUdeviceptr hidden = Device.floats(CELLS);
  private final Deque<List<String>> history = new ArrayDeque<>();

  public static void main(String[] arguments) {
    Recommender service = new Recommender();
    for (int batch = 0; batch < 60; batch++) {
      try (Range _ = Hiptrace.range("batch")) {
        service.serve(batch);
      }
    }
    List.of(service.weights, service.features, service.hidden).forEach(JCudaDriver::cuMemFree);
  }

  private void serve(int batch) {
    upload(decode(batch));
    for (int layer = 0; layer < 12; layer++) {
      forward();
    }
    normalize();
    download();
  }

  private float[] decode(int batch) {
    history.add(IntStream.range(0, 40_000).mapToObj(user -> batch + ":" + user).toList());
    if (history.size() > 20) {
      history.remove();
    }
    return new float[CELLS];
  }

  private void upload(float[] requests) {
    cuMemcpyHtoD(features, Pointer.to(requests), (long) CELLS * Float.BYTES);
  }

  private void forward() {
    blas.multiply(WIDTH, Device.address(weights), Device.address(features), Device.address(hidden));
    Device.launch(relu, CELLS / 128, null, Device.address(hidden));
    blas.multiply(WIDTH, Device.address(weights), Device.address(hidden), Device.address(features));
  }

  private void normalize() {
    for (long row = 0; row < 256; row++) {
      Device.launch(normalizeRow, WIDTH / 128, null, Device.address(features), row * WIDTH);
      cuCtxSynchronize();
    }
  }

  private void download() {
    cuMemcpyDtoH(Pointer.to(new float[CELLS / 4]), features, CELLS);
  }
}
