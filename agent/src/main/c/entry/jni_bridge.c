#include "entry/jni_bridge.h"

#include <dlfcn.h>

typedef uint64_t Export(uint64_t first, uint64_t second);

static jlong find(JNIEnv* jni, jclass bridge, jstring name) {
  const char* text = (*jni)->GetStringUTFChars(jni, name, NULL);
  if (!text) return 0;
  void* function = dlsym(dlopen(PROBE_SONAME, RTLD_LAZY | RTLD_NOLOAD), text);
  if (!function) (*jni)->ThrowNew(jni, (*jni)->FindClass(jni, "java/lang/UnsatisfiedLinkError"), text);
  (*jni)->ReleaseStringUTFChars(jni, name, text);
  return (jlong)function;
}

static jlong call_with_words(JNIEnv* jni, jclass bridge, jlong function, jlong first, jlong second) {
  return (jlong)((Export*)function)((uint64_t)first, (uint64_t)second);
}

static jlong call_with_data(JNIEnv* jni, jclass bridge, jlong function, jbyteArray data) {
  jbyte* copy = (*jni)->GetByteArrayElements(jni, data, NULL);
  if (!copy) return 0;
  const jlong result = call_with_words(jni, bridge, function, (jlong)copy, (*jni)->GetArrayLength(jni, data));
  (*jni)->ReleaseByteArrayElements(jni, data, copy, JNI_ABORT);
  return result;
}

static jobject memory(JNIEnv* jni, jobject bridge, jlong address, jint size) {
  return (*jni)->NewDirectByteBuffer(jni, (void*)address, size);
}

void jni_bridge_register(JNIEnv* jni, jclass hooks, jclass bridge) {
  static const JNINativeMethod NATIVES[] = {
      {"find", "(Ljava/lang/String;)J", find},
      {"callWithWords", "(JJJ)J", call_with_words},
      {"callWithData", "(J[B)J", call_with_data},
      {"memory", "(JI)Ljava/nio/ByteBuffer;", memory},
  };
  (*jni)->RegisterNatives(jni, bridge, NATIVES, COUNT_OF(NATIVES));
}
