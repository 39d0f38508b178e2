package dev.hiptrace.it.portable;

/** Native methods that call {@code hipMemset} for no bytes, with a tag for its value. */
public final class Leaves {
  static {
    System.load(System.getProperty("jni.library"));
  }

  private Leaves() {}

  public static native int left(int tag);

  public static native int right(int tag);

  public static native void callBack(Runnable task);

  public static native int inCriticalRegion(byte[] array);
}
