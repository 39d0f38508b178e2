#include "entry/renames.h"

#include <dlfcn.h>

#include "record/threads.h"

static void (*set_native_name)(JNIEnv* jni, jobject thread, jstring name);

static void on_rename(JNIEnv* jni, jobject thread, jstring name) {
  thread_renamed();
  set_native_name(jni, thread, name);
}

void renames_watch(JNIEnv* jni) {
  static const JNINativeMethod METHOD = {"setNativeName", "(Ljava/lang/String;)V", on_rename};
  set_native_name = dlsym(RTLD_DEFAULT, "JVM_SetNativeThreadName");
  if (set_native_name && (*jni)->RegisterNatives(jni, (*jni)->FindClass(jni, "java/lang/Thread"), &METHOD, 1)) {
    (*jni)->ExceptionClear(jni);
  }
}
