#include "jvm/jvm.h"

#include <stdio.h>
#include <sys/param.h>

#include "jvm/text.h"
#include "jvm/vm_tables.h"

/* HotSpot's _thread_in_native. */
enum { THREAD_IN_NATIVE = 4 };

jvmtiEnv* jvmti;
int jvm_release;
bool jvm_has_virtual_threads;
ptrdiff_t jvm_thread_from_jni;

static JavaVM* _Atomic vm;
static jvmtiExtensionFunction find_mounted;
static jfieldID thread_id_field, address_field;
static ptrdiff_t state_from_jni, critical_count_from_jni;

/* The platform thread that runs this code, or null with an exception pending. */
static jthread current_platform_thread(JNIEnv* jni, jclass thread_class) {
  const char* name = jvm_has_virtual_threads ? "currentCarrierThread" : "currentThread";
  jmethodID find = (*jni)->GetStaticMethodID(jni, thread_class, name, "()Ljava/lang/Thread;");
  return find ? (*jni)->CallStaticObjectMethod(jni, thread_class, find) : NULL;
}

/* JVMTI cannot tell a thread in a critical downcall from one in a plain one, but HotSpot's own state for it does. */
static bool locate_thread_state(JNIEnv* jni) {
  const ptrdiff_t offset = vm_field_offset("JavaThread", "_thread_state");
  if (offset < 0) return false;
  jclass thread_class = (*jni)->FindClass(jni, "java/lang/Thread");
  thread_id_field = (*jni)->GetFieldID(jni, thread_class, "tid", "J");
  address_field = thread_id_field ? (*jni)->GetFieldID(jni, thread_class, "eetop", "J") : NULL;
  jthread current = address_field ? current_platform_thread(jni, thread_class) : NULL;
  (*jni)->ExceptionClear(jni);
  if (!current) return false;
  jvm_thread_from_jni = (ptrdiff_t)(*jni)->GetLongField(jni, current, address_field) - (ptrdiff_t)jni;
  state_from_jni = jvm_thread_from_jni + offset;
  return jvm_may_be_called(jni);
}

/* HotSpot counts a thread's open critical regions in a field that it does not describe. It is the one that follows
 * regions as they open. A collector that pins arrays keeps no count, and then nothing warns either. */
static void locate_critical_count(JNIEnv* jni) {
  enum { REGIONS = 3, MAX_INTS = 2048 };
  const volatile int* thread = (const int*)((const char*)jni + jvm_thread_from_jni);
  const size_t ints = MIN(vm_type_size("JavaThread") / sizeof(int), MAX_INTS);
  jarray array = (*jni)->NewByteArray(jni, 1);
  if (!array) return (*jni)->ExceptionClear(jni);
  bool strays[MAX_INTS] = {false};
  void* regions[REGIONS];
  for (int open = 0; open <= REGIONS; open++) {
    if (open) regions[open - 1] = (*jni)->GetPrimitiveArrayCritical(jni, array, NULL);
    for (size_t i = 0; i < ints; i++) strays[i] |= thread[i] != open;
  }
  for (int open = REGIONS; open--;) (*jni)->ReleasePrimitiveArrayCritical(jni, array, regions[open], JNI_ABORT);
  for (size_t i = 0; i < ints; i++) {
    if (!strays[i]) critical_count_from_jni = (const char*)&thread[i] - (const char*)jni;
  }
}

static jvmtiExtensionFunction find_extension(const char* id) {
  jvmtiExtensionFunction found = NULL;
  jint count = 0;
  jvmtiExtensionFunctionInfo* extensions;
  /* The list is small, and is kept rather than taken apart. */
  (*jvmti)->GetExtensionFunctions(jvmti, &count, &extensions);
  for (jint i = 0; i < count; i++) {
    if (strcmp(extensions[i].id, id) == 0) found = extensions[i].func;
  }
  return found;
}

/* JVMTI's major version has been the JDK's since JDK 9. */
static int find_release(void) {
  jint version = 0;
  (*jvmti)->GetVersionNumber(jvmti, &version);
  return MAX((version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR, 8);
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
                                    .can_get_thread_cpu_time = offered.can_get_thread_cpu_time,
                                    .can_support_virtual_threads = offered.can_support_virtual_threads,
                                    .can_generate_native_method_bind_events = 1,
                                    .can_generate_garbage_collection_events = 1};
  if ((*jvmti)->AddCapabilities(jvmti, &wanted)) return "JVMTI's events for native methods and for GC";
  jvm_has_virtual_threads = wanted.can_support_virtual_threads;
  if (jvm_has_virtual_threads) find_mounted = find_extension("com.sun.hotspot.functions.GetVirtualThread");
  jvm_release = find_release();
  if (!locate_thread_state(jni)) return "HotSpot's table of thread fields";
  locate_critical_count(jni);
  vm = found;
  return NULL;
}

JNIEnv* jvm_jni(void) {
  JavaVM* java = vm;
  void* jni;
  return java && (*java)->GetEnv(java, &jni, JNI_VERSION_1_8) == JNI_OK ? jni : NULL;
}

jobject jvm_system_group(JNIEnv* jni) {
  jint count = 0;
  jthreadGroup* groups = NULL;
  (*jvmti)->GetTopThreadGroups(jvmti, &count, &groups);
  const jobject group = count ? (*jni)->NewGlobalRef(jni, groups[0]) : NULL;
  for (jint i = 0; i < count; i++) jvm_drop(jni, groups[i]);
  (*jvmti)->Deallocate(jvmti, (unsigned char*)groups);
  return group;
}

JNIEnv* jvm_attach(const char* name, jobject group) {
  JavaVM* java = vm;
  void* jni;
  JavaVMAttachArgs thread = {.version = JNI_VERSION_1_8, .name = (char*)name, .group = group};
  return (*java)->AttachCurrentThreadAsDaemon(java, &jni, &thread) == JNI_OK ? jni : NULL;
}

void jvm_detach(void) { (*vm)->DetachCurrentThread(vm); }

void jvm_rest(uint64_t time_ns) {
  static jrawMonitorID monitor;
  const long time_ms = (long)MAX((time_ns + NS_PER_MS / 2) / NS_PER_MS, 1);
  if (!monitor && (*jvmti)->CreateRawMonitor(jvmti, "hiptrace", &monitor)) return sleep_ms(time_ms);
  (*jvmti)->RawMonitorEnter(jvmti, monitor);
  if ((*jvmti)->RawMonitorWait(jvmti, monitor, time_ms)) sleep_ms(time_ms);
  (*jvmti)->RawMonitorExit(jvmti, monitor);
}

bool jvm_may_be_called(JNIEnv* jni) {
  return *(const volatile int*)((const char*)jni + state_from_jni) == THREAD_IN_NATIVE;
}

bool jvm_in_critical_region(JNIEnv* jni) {
  return critical_count_from_jni && VM_FIELD(int, jni, critical_count_from_jni) > 0;
}

void jvm_drop(JNIEnv* jni, jobject reference) {
  if (reference && !jvm_in_critical_region(jni)) (*jni)->DeleteLocalRef(jni, reference);
}

jthread jvm_self(void) {
  jthread self = NULL;
  if (jvm_has_virtual_threads && jvm_release < 23) (*jvmti)->GetCurrentThread(jvmti, &self);
  return self;
}

/* Its address is the data of a thread that has ended. */
static char ended;

void* jvm_thread_data(void) {
  void* data;
  return (*jvmti)->GetThreadLocalStorage(jvmti, NULL, &data) || data == &ended ? NULL : data;
}

bool jvm_set_thread_data(JNIEnv* jni, void* data) {
  const jthread self = jvm_self();
  const bool is_set = !(*jvmti)->SetThreadLocalStorage(jvmti, self, data);
  jvm_drop(jni, self);
  return is_set;
}

bool jvm_note_thread_end(JNIEnv* jni) { return jvm_set_thread_data(jni, &ended); }

JNIEnv* jvm_env_of(JNIEnv* jni, jthread thread) {
  const jlong address = (*jni)->GetLongField(jni, thread, address_field);
  void* data;
  if (!address || (*jvmti)->GetThreadLocalStorage(jvmti, thread, &data) || data == &ended) return NULL;
  return (JNIEnv*)(address - jvm_thread_from_jni);
}

uint64_t jvm_id_of(JNIEnv* jni, jthread thread) { return (uint64_t)(*jni)->GetLongField(jni, thread, thread_id_field); }

jint jvm_state_of(jthread thread) {
  jint bits;
  return (*jvmti)->GetThreadState(jvmti, thread, &bits) ? 0 : bits;
}

bool jvm_is_virtual(JNIEnv* jni, jthread thread) {
  return jvm_has_virtual_threads && (*jni)->IsVirtualThread(jni, thread);
}

uint64_t jvm_cpu_ns_of(JNIEnv* jni, jthread thread) {
  /* HotSpot crashes if it is asked about a virtual thread that leaves its carrier just then. */
  if (jvm_is_virtual(jni, thread)) return 0;
  jlong cpu_ns;
  return (*jvmti)->GetThreadCpuTime(jvmti, thread, &cpu_ns) || cpu_ns < 0 ? 0 : (uint64_t)cpu_ns;
}

jthread jvm_mounted_on(jthread thread) {
  jthread mounted = NULL;
  return find_mounted && !find_mounted(jvmti, thread, &mounted) && mounted ? mounted : thread;
}

ThreadIdentity jvm_identify_thread(JNIEnv* jni) {
  jthread thread;
  if ((*jni)->ExceptionCheck(jni) || (*jvmti)->GetCurrentThread(jvmti, &thread) || !thread) return (ThreadIdentity){0};
  const ThreadIdentity identity = {jvm_id_of(jni, thread), jvm_is_virtual(jni, thread)};
  (*jni)->DeleteLocalRef(jni, thread);
  return identity;
}

void jvm_name_thread(JNIEnv* jni, char* name, size_t size) {
  jvmtiThreadInfo info;
  const jthread self = jvm_self();
  const jvmtiError error = (*jvmti)->GetThreadInfo(jvmti, self, &info);
  jvm_drop(jni, self);
  if (error) return;
  jvm_standardize_text(info.name);
  snprintf(name, size, "%s", info.name);
  (*jvmti)->Deallocate(jvmti, (unsigned char*)info.name);
  jvm_drop(jni, info.thread_group);
  jvm_drop(jni, info.context_class_loader);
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
