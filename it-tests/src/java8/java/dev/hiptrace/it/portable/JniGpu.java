package dev.hiptrace.it.portable;

final class JniGpu implements Gpu {
  JniGpu() {
    System.load(System.getProperty("jni.library"));
  }

  @Override
  public native int load();

  @Override
  public native int launch();

  @Override
  public native int synchronize();

  @Override
  public native int setDevice(int device);
}
