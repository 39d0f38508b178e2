package dev.hiptrace.it.cuda;

import static jcuda.driver.CUmemAttach_flags.CU_MEM_ATTACH_GLOBAL;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuMemAllocManaged;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuOccupancyMaxActiveBlocksPerMultiprocessor;
import static jcuda.driver.JCudaDriver.setExceptionsEnabled;

import dev.hiptrace.Hiptrace;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;

/** Kernels that are slow for a known reason, or fault. The first argument names the method. */
final class KernelCases {
  static final long COPY_BYTES = 2L << 30;
  static final long MANAGED_BYTES = 8 << 20;
  static final int TOUCHES = 10;

  private static final int THREADS = 128;

  private KernelCases() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    KernelCases.class.getDeclaredMethod(arguments[0]).invoke(null);
  }

  /** Prints how many blocks of the arithmetic the driver says that an SM holds. */
  static void limits() {
    Device device = new Device();
    long from = Device.address(Device.floats(COPY_BYTES / Float.BYTES));
    long to = Device.address(Device.floats(COPY_BYTES / Float.BYTES));
    CUfunction multiplyAdd = device.kernel("multiplyAdd");
    for (int i = 0; i < 10; i++) {
      copy(device.kernel("copyWords"), to, from);
      arithmetic(multiplyAdd, to);
      fourBlocks(device.kernel("polish"), to);
    }
    cuCtxSynchronize();
    int[] blocks = new int[1];
    cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, multiplyAdd, THREADS, 0);
    System.out.println(blocks[0]);
  }

  private static void copy(CUfunction kernel, long to, long from) {
    Device.launch(kernel, (int) (COPY_BYTES / 16 / THREADS), null, to, from);
  }

  private static void arithmetic(CUfunction kernel, long data) {
    Device.launch(kernel, 8192, null, data, 15_000);
  }

  private static void fourBlocks(CUfunction kernel, long data) {
    Device.launch(kernel, 4, null, data, 60_000);
  }

  /** The second round comes long after the first, and in another window. */
  static void limitsTwice() throws InterruptedException {
    limits();
    Hiptrace.pause();
    Thread.sleep(3000);
    Hiptrace.resume();
    Thread.sleep(100);
    limits();
  }

  static void faults() {
    CUfunction addOne = new Device().kernel("addOne");
    long data = Device.address(Device.floats(THREADS));
    setExceptionsEnabled(false);
    finished(addOne, data);
    cuCtxSynchronize();
    for (int i = 0; i < 20; i++) {
      good(addOne, data);
    }
    bad(addOne);
    good(addOne, data);
    System.out.println(cuCtxSynchronize());
  }

  private static void finished(CUfunction addOne, long data) {
    Device.launch(addOne, 1, null, data);
  }

  private static void good(CUfunction addOne, long data) {
    Device.launch(addOne, 1, null, data);
  }

  private static void bad(CUfunction addOne) {
    Device.launch(addOne, 1, null, 16);
  }

  /** One line's kernels find their pages on the host, and the other's on the device. */
  static void managed() {
    CUfunction addOne = new Device().kernel("addOne");
    CUdeviceptr buffer = new CUdeviceptr();
    cuMemAllocManaged(buffer, MANAGED_BYTES, CU_MEM_ATTACH_GLOBAL);
    MemorySegment data = MemorySegment.ofAddress(Device.address(buffer)).reinterpret(MANAGED_BYTES);
    for (int i = 0; i < TOUCHES; i++) {
      for (long offset = 0; offset < MANAGED_BYTES; offset += 4096) {
        data.set(ValueLayout.JAVA_FLOAT, offset, 1);
      }
      afterHost(addOne, data);
      afterDevice(addOne, data);
      cuCtxSynchronize();
    }
    cuMemFree(buffer);
  }

  static void managedTwice() throws InterruptedException {
    managed();
    Hiptrace.pause();
    Thread.sleep(600);
    managed();
    Thread.sleep(600);
    Hiptrace.resume();
    managed();
  }

  private static void afterHost(CUfunction addOne, MemorySegment data) {
    Device.launch(addOne, (int) (MANAGED_BYTES / Float.BYTES / THREADS), null, data.address());
  }

  private static void afterDevice(CUfunction addOne, MemorySegment data) {
    Device.launch(addOne, (int) (MANAGED_BYTES / Float.BYTES / THREADS), null, data.address());
  }
}
