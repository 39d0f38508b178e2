/* The native half of SampledLoop. */
#include <dlfcn.h>
#include <jni.h>
#include <stdint.h>

JNIEXPORT void JNICALL Java_dev_hiptrace_it_samples_SampledLoop_switchSampler(JNIEnv* jni, jclass loop, jlong on) {
  (void)jni, (void)loop;
  void (*set)(uint64_t on) = dlsym(dlopen("libhiptrace.so", RTLD_NOW | RTLD_NOLOAD), "hiptrace_switch_sampler");
  set((uint64_t)on);
}
