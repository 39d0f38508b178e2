#include "jvm/jvm.h"

#include <dlfcn.h>
#include <stdio.h>

#include "jvm/text.h"

/* HotSpot's _thread_in_native. */
enum { THREAD_IN_NATIVE = 4 };

jvmtiEnv* jvmti;
bool jvm_has_virtual_threads;

static JavaVM* _Atomic vm;
static jfieldID thread_id_field;
static ptrdiff_t state_from_jni;

/* JVMTI cannot tell a thread in a critical downcall from one in a plain one, but the table that HotSpot exports for
 * debuggers says where a thread keeps its state. Returns a negative number if there is no such table. */
static ptrdiff_t find_state_offset(void) {
  const char* const* table = dlsym(RTLD_DEFAULT, "gHotSpotVMStructs");
  const uint64_t* stride = dlsym(RTLD_DEFAULT, "gHotSpotVMStructEntryArrayStride");
  const uint64_t* type_at = dlsym(RTLD_DEFAULT, "gHotSpotVMStructEntryTypeNameOffset");
  const uint64_t* field_at = dlsym(RTLD_DEFAULT, "gHotSpotVMStructEntryFieldNameOffset");
  const uint64_t* offset_at = dlsym(RTLD_DEFAULT, "gHotSpotVMStructEntryOffsetOffset");
  if (!table || !stride || !type_at || !field_at || !offset_at) return -1;
  for (const char* entry = *table;; entry += *stride) {
    const char* type = *(const char* const*)(entry + *type_at);
    const char* field = *(const char* const*)(entry + *field_at);
    if (!type || !field) return -1;
    if (strcmp(type, "JavaThread") == 0 && strcmp(field, "_thread_state") == 0) {
      return *(const ptrdiff_t*)(entry + *offset_at);
    }
  }
}

/* The platform thread that runs this code, or null with an exception pending. */
static jthread current_platform_thread(JNIEnv* jni, jclass thread_class) {
  const char* name = jvm_has_virtual_threads ? "currentCarrierThread" : "currentThread";
  jmethodID find = (*jni)->GetStaticMethodID(jni, thread_class, name, "()Ljava/lang/Thread;");
  return find ? (*jni)->CallStaticObjectMethod(jni, thread_class, find) : NULL;
}

static bool locate_thread_state(JNIEnv* jni) {
  const ptrdiff_t offset = find_state_offset();
  if (offset < 0) return false;
  jclass thread_class = (*jni)->FindClass(jni, "java/lang/Thread");
  thread_id_field = (*jni)->GetFieldID(jni, thread_class, "tid", "J");
  jfieldID address_field = thread_id_field ? (*jni)->GetFieldID(jni, thread_class, "eetop", "J") : NULL;
  jthread current = address_field ? current_platform_thread(jni, thread_class) : NULL;
  (*jni)->ExceptionClear(jni);
  if (!current) return false;
  state_from_jni = (ptrdiff_t)(*jni)->GetLongField(jni, current, address_field) + offset - (ptrdiff_t)jni;
  return jvm_may_be_called(jni);
}

const char* jvm_connect(JNIEnv* jni) {
  JavaVM* found;
  (*jni)->GetJavaVM(jni, &found);
  jvmtiCapabilities offered;
  if ((*found)->GetEnv(found, (void**)&jvmti, JVMTI_VERSION_1_2) ||
      (*jvmti)->GetPotentialCapabilities(jvmti, &offered)) {
    return "JVMTI";
  }
  const jvmtiCapabilities wanted = {.can_get_line_numbers = 1,
                                    .can_support_virtual_threads = offered.can_support_virtual_threads,
                                    .can_generate_native_method_bind_events = 1,
                                    .can_generate_garbage_collection_events = 1};
  if ((*jvmti)->AddCapabilities(jvmti, &wanted)) return "JVMTI's events for native methods and for GC";
  jvm_has_virtual_threads = wanted.can_support_virtual_threads;
  if (!locate_thread_state(jni)) return "HotSpot's table of thread fields";
  vm = found;
  return NULL;
}

JNIEnv* jvm_jni(void) {
  JavaVM* java = vm;
  void* jni;
  return java && (*java)->GetEnv(java, &jni, JNI_VERSION_1_8) == JNI_OK ? jni : NULL;
}

bool jvm_may_be_called(JNIEnv* jni) {
  return *(const volatile int*)((const char*)jni + state_from_jni) == THREAD_IN_NATIVE;
}

void* jvm_thread_data(void) {
  void* data;
  return (*jvmti)->GetThreadLocalStorage(jvmti, NULL, &data) ? NULL : data;
}

bool jvm_set_thread_data(void* data) { return !(*jvmti)->SetThreadLocalStorage(jvmti, NULL, data); }

uint64_t jvm_describe_thread(JNIEnv* jni, char* name, size_t size) {
  /* Nothing frees local references when an FFM downcall returns. */
  if ((*jni)->ExceptionCheck(jni) || (*jni)->PushLocalFrame(jni, 8)) return 0;
  uint64_t id = 0;
  jthread thread;
  jvmtiThreadInfo info;
  if (!(*jvmti)->GetCurrentThread(jvmti, &thread) && thread && !(*jvmti)->GetThreadInfo(jvmti, thread, &info)) {
    id = (uint64_t)(*jni)->GetLongField(jni, thread, thread_id_field);
    jvm_standardize_text(info.name);
    snprintf(name, size, "%s", info.name);
    (*jvmti)->Deallocate(jvmti, (unsigned char*)info.name);
  }
  (*jni)->PopLocalFrame(jni, NULL);
  return id;
}

bool jvm_is_virtual_thread(JNIEnv* jni) {
  jthread thread;
  if (!jvm_has_virtual_threads || (*jni)->ExceptionCheck(jni)) return false;
  if ((*jvmti)->GetCurrentThread(jvmti, &thread) || !thread) return false;
  const bool is_virtual = (*jni)->IsVirtualThread(jni, thread);
  (*jni)->DeleteLocalRef(jni, thread);
  return is_virtual;
}

jobjectArray jvm_loaded_classes(JNIEnv* jni) {
  /* The most that HotSpot grants. It is only a promise, and takes no memory. */
  enum { LOCAL_REFERENCES = 1 << 16 };
  if ((*jni)->PushLocalFrame(jni, LOCAL_REFERENCES)) return NULL;
  jint count = 0;
  jclass* classes = NULL;
  (*jvmti)->GetLoadedClasses(jvmti, &count, &classes);
  jobjectArray all = (*jni)->NewObjectArray(jni, count, (*jni)->FindClass(jni, "java/lang/Class"), NULL);
  for (jint i = 0; all && i < count; i++) (*jni)->SetObjectArrayElement(jni, all, i, classes[i]);
  (*jvmti)->Deallocate(jvmti, (unsigned char*)classes);
  return (*jni)->PopLocalFrame(jni, all);
}
