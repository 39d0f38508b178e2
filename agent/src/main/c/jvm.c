#include "jvm.h"

#include <dlfcn.h>
#include <stdio.h>

#include "native_methods.h"
#include "session.h"
#include "threads.h"
#include "windows.h"

/* HotSpot's _thread_in_native. */
enum { THREAD_IN_NATIVE = 4 };

jvmtiEnv* jvmti;

static JavaVM* _Atomic vm;
static jclass hooks_class;
static jmethodID start_session;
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

static bool locate_thread_state(JNIEnv* jni) {
  jclass thread_class = (*jni)->FindClass(jni, "java/lang/Thread");
  thread_id_field = (*jni)->GetFieldID(jni, thread_class, "tid", "J");
  jfieldID address_field = thread_id_field ? (*jni)->GetFieldID(jni, thread_class, "eetop", "J") : NULL;
  jmethodID find_carrier =
      address_field ? (*jni)->GetStaticMethodID(jni, thread_class, "currentCarrierThread", "()Ljava/lang/Thread;")
                    : NULL;
  jthread current = find_carrier ? (*jni)->CallStaticObjectMethod(jni, thread_class, find_carrier) : NULL;
  (*jni)->ExceptionClear(jni);
  const ptrdiff_t offset = find_state_offset();
  if (!current || offset < 0) return false;
  state_from_jni = (ptrdiff_t)(*jni)->GetLongField(jni, current, address_field) + offset - (ptrdiff_t)jni;
  return jvm_may_be_called(jni);
}

static void JNICALL on_thread_end(jvmtiEnv* env, JNIEnv* jni, jthread thread) {
  AppThread* ended = jvm_thread_data();
  if (ended && jvm_set_thread_data(NULL)) thread_end(ended);
}

/* The JVM is stopped for both events, so only one thread is ever here. */
static uint64_t gc_begin_ns;
static Ring gc_ring;

static void JNICALL on_gc_start(jvmtiEnv* env) { gc_begin_ns = now_ns(); }

static void JNICALL on_gc_finish(jvmtiEnv* env) {
  if (!gc_begin_ns || !windows_overlap(gc_begin_ns)) return;
  const uint64_t fields[] = {
      [FIELD_BEGIN_NS] = gc_begin_ns, [FIELD_DURATION_NS] = now_ns() - gc_begin_ns, [FIELD_PAUSE_CAUSE] = PAUSE_GC};
  ring_write(&gc_ring, RECORD_JVM_PAUSE, fields, COUNT_OF(fields), NULL);
}

static void enable(jvmtiEvent event) { (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL); }

const char* jvm_connect(JNIEnv* jni, jclass hooks) {
  JavaVM* found;
  (*jni)->GetJavaVM(jni, &found);
  const jvmtiCapabilities capabilities = {.can_get_line_numbers = 1,
                                          .can_support_virtual_threads = 1,
                                          .can_generate_native_method_bind_events = 1,
                                          .can_generate_garbage_collection_events = 1};
  if ((*found)->GetEnv(found, (void**)&jvmti, JVMTI_VERSION_21) || (*jvmti)->AddCapabilities(jvmti, &capabilities)) {
    return "JVMTI 21";
  }
  if (!locate_thread_state(jni)) return "HotSpot's table of thread fields";
  hooks_class = (*jni)->NewGlobalRef(jni, hooks);
  start_session = (*jni)->GetStaticMethodID(jni, hooks, "startSession", "()V");
  vm = found;

  const jvmtiEventCallbacks callbacks = {.ThreadEnd = on_thread_end,
                                         .VirtualThreadEnd = on_thread_end,
                                         .NativeMethodBind = native_method_bound,
                                         .GarbageCollectionStart = on_gc_start,
                                         .GarbageCollectionFinish = on_gc_finish};
  (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
  enable(JVMTI_EVENT_THREAD_END);
  enable(JVMTI_EVENT_VIRTUAL_THREAD_END);
  enable(JVMTI_EVENT_NATIVE_METHOD_BIND);
  return NULL;
}

void jvm_record_gc_pauses(void) {
  enable(JVMTI_EVENT_GARBAGE_COLLECTION_START);
  enable(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
}

JNIEnv* jvm_jni(void) {
  JavaVM* java = vm;
  void* jni;
  return java && (*java)->GetEnv(java, &jni, JNI_VERSION_21) == JNI_OK ? jni : NULL;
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
  if ((*jni)->ExceptionCheck(jni) || (*jvmti)->GetCurrentThread(jvmti, &thread) || !thread) return false;
  const bool is_virtual = (*jni)->IsVirtualThread(jni, thread);
  (*jni)->DeleteLocalRef(jni, thread);
  return is_virtual;
}

bool jvm_demand_session(JNIEnv* jni) {
  static atomic_bool demanded;
  if (!demanded && jni && !(*jni)->ExceptionCheck(jni)) {
    (*jni)->CallStaticVoidMethod(jni, hooks_class, start_session);
    if ((*jni)->ExceptionCheck(jni)) (*jni)->ExceptionClear(jni);
    demanded = true;
  }
  return session_is_open();
}

static bool is_surrogate(const uint8_t* bytes, uint8_t half) { return bytes[0] == 0xed && (bytes[1] & 0xf0) == half; }

void jvm_standardize_text(char* text) {
  uint8_t* out = (uint8_t*)text;
  for (const uint8_t* in = out; *in;) {
    if (is_surrogate(in, 0xa0) && in[2] && is_surrogate(in + 3, 0xb0) && in[5]) {
      const uint32_t point =
          0x10000u + ((in[1] & 0x0fu) << 16 | (in[2] & 0x3fu) << 10 | (in[4] & 0x0fu) << 6 | (in[5] & 0x3fu));
      *out++ = (uint8_t)(0xf0 | point >> 18);
      for (int shift = 12; shift >= 0; shift -= 6) *out++ = (uint8_t)(0x80 | (point >> shift & 0x3f));
      in += 6;
    } else {
      *out++ = *in++;
    }
  }
  *out = 0;
}
