/* The native half of Leaves. */
#include <dlfcn.h>
#include <jni.h>

static int (*fill)(void* address, int value, size_t size);

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  (void)vm, (void)reserved;
  fill = dlsym(dlopen("libamdhip64.so", RTLD_NOW), "hipMemset");
  return JNI_VERSION_1_8;
}

JNIEXPORT jint JNICALL Java_dev_hiptrace_it_portable_Leaves_left(JNIEnv* jni, jclass leaves, jint tag) {
  (void)jni, (void)leaves;
  return fill(NULL, tag, 0);
}

JNIEXPORT jint JNICALL Java_dev_hiptrace_it_portable_Leaves_right(JNIEnv* jni, jclass leaves, jint tag) {
  (void)jni, (void)leaves;
  return fill(NULL, tag, 0);
}

JNIEXPORT void JNICALL Java_dev_hiptrace_it_portable_Leaves_callBack(JNIEnv* jni, jclass leaves, jobject task) {
  (void)leaves;
  (*jni)->CallVoidMethod(jni, task, (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, task), "run", "()V"));
}

JNIEXPORT jint JNICALL Java_dev_hiptrace_it_portable_Leaves_inCriticalRegion(JNIEnv* jni, jclass leaves, jarray array) {
  (void)leaves;
  void* elements = (*jni)->GetPrimitiveArrayCritical(jni, array, NULL);
  const int status = fill(NULL, 0, 0);
  (*jni)->ReleasePrimitiveArrayCritical(jni, array, elements, 0);
  return status;
}
