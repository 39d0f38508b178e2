package dev.hiptrace.it.cuda;

import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuLaunchHostFunc;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.runtime.JCuda.cudaDeviceSynchronize;
import static jcuda.runtime.JCuda.cudaFree;
import static jcuda.runtime.JCuda.cudaFreeHost;
import static jcuda.runtime.JCuda.cudaGetLastError;
import static jcuda.runtime.JCuda.cudaHostAlloc;
import static jcuda.runtime.JCuda.cudaMalloc;
import static jcuda.runtime.JCuda.cudaMemcpy;
import static jcuda.runtime.JCuda.cudaMemcpyAsync;
import static jcuda.runtime.JCuda.cudaMemset;
import static jcuda.runtime.JCuda.cudaSetDevice;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyDeviceToHost;
import static jcuda.runtime.cudaMemcpyKind.cudaMemcpyHostToDevice;

import java.nio.ByteOrder;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstream;
import jcuda.driver.CUstreamCaptureMode;
import jcuda.runtime.cudaStream_t;

/** Uses JCuda's runtime and driver APIs, two streams, a graph and a host callback. */
final class JCudaApp {
  static final int BLOCKS = 8;
  static final int BYTES = BLOCKS * 128 * Float.BYTES;

  private final Pointer data = new Pointer();
  private final Pointer pinned = new Pointer();
  private CUfunction addOne;

  public static void main(String[] arguments) throws InterruptedException {
    JCudaApp app = new JCudaApp();
    app.upload();
    app.addOne = new Device().kernel("addOne");
    CUstream stream = Device.stream();
    app.alternate(stream, Device.stream());
    app.replay(app.capture(stream), stream);
    app.callBack(stream);
    app.download();
    app.fail();
  }

  private void upload() {
    cudaMalloc(data, BYTES);
    cudaMemcpy(data, Pointer.to(new byte[BYTES]), BYTES, cudaMemcpyHostToDevice);
    cudaMemcpy(data, Pointer.to(new byte[BYTES]), 0, cudaMemcpyHostToDevice);
    cudaMemset(data, 0, BYTES);
    cudaDeviceSynchronize();
  }

  private void alternate(CUstream... streams) {
    for (int i = 0; i < 10; i++) {
      Device.launch(addOne, BLOCKS, streams[i % 2], Device.address(data));
      cuStreamSynchronize(streams[i % 2]);
    }
  }

  private CUgraphExec capture(CUstream stream) throws InterruptedException {
    cuStreamBeginCapture(stream, CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL);
    for (int i = 0; i < 3; i++) {
      Device.launch(addOne, BLOCKS, stream, Device.address(data));
      // The agent's periodic flush comes meanwhile.
      Thread.sleep(150);
    }
    CUgraph graph = new CUgraph();
    cuStreamEndCapture(stream, graph);
    CUgraphExec executable = new CUgraphExec();
    cuGraphInstantiate(executable, graph, 0);
    return executable;
  }

  private void replay(CUgraphExec graph, CUstream stream) {
    for (int i = 0; i < 4; i++) {
      cuGraphLaunch(graph, stream);
    }
  }

  private void callBack(CUstream stream) {
    cuLaunchHostFunc(stream, System.out::println, "called back");
    cuStreamSynchronize(stream);
  }

  private void download() {
    cudaHostAlloc(pinned, BYTES, 0);
    cudaMemcpyAsync(pinned, data, BYTES, cudaMemcpyDeviceToHost, new cudaStream_t());
    cudaDeviceSynchronize();
    System.out.println(pinned.getByteBuffer(0, BYTES).order(ByteOrder.nativeOrder()).getFloat());
    cudaFreeHost(pinned);
    cudaFree(data);
  }

  private void fail() {
    System.out.println(cudaSetDevice(99) + " " + cudaGetLastError() + " " + cudaGetLastError());
  }
}
