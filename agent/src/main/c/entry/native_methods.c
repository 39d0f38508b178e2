#include "entry/native_methods.h"

#include <dlfcn.h>

#include "entry/backends.h"
#include "entry/native_stubs.h"
#include "jvm/bound_methods.h"
#include "record/threads.h"

/* The check takes the loader's lock, so a method that is called often stops making it. */
enum { CHECKED_CALLS = 10000 };

/* native_stubs.S reads these. */
void* stub_targets[STUB_COUNT];
atomic_int stub_checks_left[STUB_COUNT];
extern const char native_stubs[];

void stub_check(JNIEnv* jni, size_t index) {
  stub_checks_left[index]--;
  backends_discover(jni);
  /* The method may call the runtime inside a critical region, where it is too late to ask which thread this is. */
  if (backends_have_runtime()) java_thread(jni);
}

static bool is_application_method(jvmtiEnv* env, JNIEnv* jni, jmethodID method) {
  jclass owner;
  jobject loader;
  return jni && !(*env)->GetMethodDeclaringClass(env, method, &owner) && !(*env)->GetClassLoader(env, owner, &loader) &&
         loader;
}

static bool is_in_probe(void* address) {
  Dl_info theirs, ours;
  return dladdr(address, &theirs) && dladdr(stub_targets, &ours) && theirs.dli_fbase == ours.dli_fbase;
}

void JNICALL native_method_bound(jvmtiEnv* env, JNIEnv* jni, jthread thread, jmethodID method, void* address,
                                 void** new_address) {
  if (!is_application_method(env, jni, method) || is_in_probe(address)) return;
  bound_methods_add(method, address);
  backends_discover(jni);
#ifdef __x86_64__
  static atomic_size_t stubs_used;
  const size_t index = stubs_used++;
  if (index >= STUB_COUNT) return;
  stub_targets[index] = address;
  stub_checks_left[index] = CHECKED_CALLS;
  *new_address = (void*)(native_stubs + index * STUB_BYTES);
#endif
}
