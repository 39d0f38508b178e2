/* The native half of JniGpu. */
#include <dlfcn.h>
#include <jni.h>
#include <stdlib.h>

static void* hip;
static void* kernel;
static int (*launch)(void*, int, int, int, int, int, int, int, void*, void*, void*);
static int (*set_device)(int);

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  (void)vm, (void)reserved;
  if (!(hip = dlopen("libamdhip64.so", RTLD_NOW))) return JNI_ERR;
  launch = dlsym(hip, "hipModuleLaunchKernel");
  set_device = dlsym(hip, "hipSetDevice");
  return JNI_VERSION_1_8;
}

JNIEXPORT jint JNICALL Java_dev_hiptrace_it_portable_JniGpu_load(JNIEnv* jni, jobject gpu) {
  (void)jni, (void)gpu;
  int (*load)(void**, const char*) = dlsym(hip, "hipModuleLoad");
  int (*find)(void**, void*, const char*) = dlsym(hip, "hipModuleGetFunction");
  void* module;
  return load(&module, getenv("TEST_KERNELS")) || find(&kernel, module, "EmptyKernel");
}

JNIEXPORT jint JNICALL Java_dev_hiptrace_it_portable_JniGpu_launch(JNIEnv* jni, jobject gpu) {
  (void)jni, (void)gpu;
  return launch(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
}

JNIEXPORT jint JNICALL Java_dev_hiptrace_it_portable_JniGpu_synchronize(JNIEnv* jni, jobject gpu) {
  (void)jni, (void)gpu;
  int (*synchronize)(void) = dlsym(hip, "hipDeviceSynchronize");
  return synchronize();
}

JNIEXPORT jint JNICALL Java_dev_hiptrace_it_portable_JniGpu_setDevice(JNIEnv* jni, jobject gpu, jint device) {
  (void)jni, (void)gpu;
  return set_device(device);
}
