package dev.hiptrace.it.cuda;

import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemsetD32;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoad;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.setExceptionsEnabled;

import java.util.Arrays;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;

/** The first GPU and the kernels of {@code kernels.cu}, through JCuda's driver API. */
final class Device {
  final CUcontext context = new CUcontext();
  private final CUmodule module = new CUmodule();

  Device() {
    setExceptionsEnabled(true);
    cuInit(0);
    CUdevice device = new CUdevice();
    cuDeviceGet(device, 0);
    cuDevicePrimaryCtxRetain(context, device);
    cuCtxSetCurrent(context);
    cuModuleLoad(module, System.getenv("KERNELS"));
  }

  CUfunction kernel(String name) {
    CUfunction kernel = new CUfunction();
    cuModuleGetFunction(kernel, module, name);
    return kernel;
  }

  static CUstream stream() {
    CUstream stream = new CUstream();
    cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING);
    return stream;
  }

  static CUevent event() {
    CUevent event = new CUevent();
    cuEventCreate(event, 0);
    return event;
  }

  static CUdeviceptr floats(long count) {
    CUdeviceptr buffer = new CUdeviceptr();
    cuMemAlloc(buffer, count * Float.BYTES);
    cuMemsetD32(buffer, 0, count);
    return buffer;
  }

  static long address(Pointer pointer) {
    class Exposed extends Pointer {
      Exposed() {
        super(pointer);
      }

      long address() {
        return getNativePointer();
      }
    }
    return new Exposed().address();
  }

  /** Launches blocks of 128 threads. */
  static void launch(CUfunction kernel, int blocks, CUstream stream, long... arguments) {
    Pointer[] each = new Pointer[arguments.length];
    Arrays.setAll(each, i -> Pointer.to(new long[] {arguments[i]}));
    cuLaunchKernel(
        kernel,
        blocks,
        1,
        1,
        128,
        1,
        1,
        0,
        stream,
        each.length == 0 ? null : Pointer.to(each),
        null);
  }
}
