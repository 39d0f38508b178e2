/* The native methods of HiptraceHooks: what runs on the application's threads and needs the JVM. */
#include <dlfcn.h>
#include <stdio.h>

#include "base/quick_clock.h"
#include "base/settings.h"
#include "entry/backends.h"
#include "entry/events.h"
#include "entry/jni_bridge.h"
#include "entry/renames.h"
#include "entry/tag_hooks.h"
#include "hip/calls.h"
#include "hip/library.h"
#include "jvm/feeders.h"
#include "jvm/frames.h"
#include "jvm/java_threads.h"
#include "jvm/jvm.h"
#include "jvm/opener.h"
#include "jvm/source_maps.h"
#include "jvm/stacks.h"
#include "jvm/text.h"
#include "jvm/vm_tables.h"
#include "nvtx/annotator.h"
#include "record/attribution.h"
#include "record/forwarding.h"
#include "record/range_records.h"
#include "record/ranges.h"
#include "record/started_ranges.h"
#include "record/threads.h"
#include "roctx/backend.h"
#include "store/format.h"
#include "store/state.h"
#include "store/windows.h"

/* As in HiptraceHooks. */
enum { MAX_METHODS = 1 << 15, SYSTEM_FUNCTION = -1, NOT_TRACING = -1 };

enum { MAX_LABEL_CHARS = 2048 };

/* A char takes three bytes at most. */
typedef char Label[MAX_LABEL_CHARS * 3 + 1];

static Method* _Atomic methods[MAX_METHODS];

static const char* read_label(JNIEnv* jni, jstring text, Label label) {
  if (!text) return NULL;
  const jsize length = (*jni)->GetStringLength(jni, text);
  label[0] = 0;
  (*jni)->GetStringUTFRegion(jni, text, 0, length < MAX_LABEL_CHARS ? length : MAX_LABEL_CHARS, label);
  jvm_standardize_text(label);
  return label;
}

static bool find_traced_caller(JNIEnv* jni, Caller* caller) { return opener_run(jni) && caller_find(caller); }

static jstring connect_jvm(JNIEnv* jni, jclass hooks, jboolean annotate_only) {
  settings.annotate_only = annotate_only;
  const char* missing = jvm_connect(jni);
  if (missing) return (*jni)->NewStringUTF(jni, missing);
  opener_connect(jni, hooks);
  frames_connect();
  java_threads_connect();
  renames_watch(jni);
  events_start();
  return NULL;
}

static jobjectArray loaded_classes(JNIEnv* jni, jclass hooks) { return jvm_loaded_classes(jni); }

static void class_will_change(JNIEnv* jni, jclass hooks) { stacks_class_will_change(); }

static jboolean is_set_up_for_jvmci(JNIEnv* jni, jclass hooks) { return vm_flag_was_turned_on("EnableJVMCI"); }

static void map_inlined_lines(JNIEnv* jni, jclass hooks, jstring class_name, jstring map) {
  const char* name_text = (*jni)->GetStringUTFChars(jni, class_name, NULL);
  const char* map_text = name_text ? (*jni)->GetStringUTFChars(jni, map, NULL) : NULL;
  if (map_text) source_maps_add(name_text, map_text);
  if (map_text) (*jni)->ReleaseStringUTFChars(jni, map, map_text);
  if (name_text) (*jni)->ReleaseStringUTFChars(jni, class_name, name_text);
}

static jstring preload(JNIEnv* jni, jclass hooks, jstring path) {
  Label text;
  return dlopen(read_label(jni, path, text), RTLD_NOW | RTLD_LOCAL) ? NULL : (*jni)->NewStringUTF(jni, dlerror());
}

static void load_annotator(JNIEnv* jni, jclass hooks) {
  nvtx_load_annotator();
  backends_discover(jni);
  roctx_load(NULL);
  backends_discover(jni);
}

static void discover(JNIEnv* jni, jclass hooks) { backends_discover(jni); }

static jlong chain_address(JNIEnv* jni, jclass hooks) {
  static AppThread unused;
  AppThread* thread = java_thread(jni);
  /* A thread asks once, at its first scope, context or id. */
  if (thread && !thread->feeder && tracing == TRACING_ON) thread->feeder = feeders_expect_current(jni);
  return (jlong) & (thread ? thread : &unused)->chain;
}

static void define_method(JNIEnv* jni, jclass hooks, jint id, jstring class_name, jstring method_name, jstring name,
                          jstring group) {
  Label texts[4];
  const char* group_text = group ? read_label(jni, group, texts[3]) : "";
  char* all;
  Method* method = calloc(1, sizeof *method);
  if (!method ||
      asprintf(&all, "%s%c%s%c%s%c%s", read_label(jni, class_name, texts[0]), 0, read_label(jni, method_name, texts[1]),
               0, read_label(jni, name, texts[2]), 0, group_text) < 0) {
    free(method);
    return;
  }
  method->class_name = all;
  method->method_name = strchr(method->class_name, 0) + 1;
  method->name = strchr(method->method_name, 0) + 1;
  method->group = strchr(method->name, 0) + 1;
  method->requested = group != NULL;
  methods[id] = method;
}

static jint open_range(JNIEnv* jni, jclass hooks, jint id) {
  Method* method = methods[id];
  Caller caller;
  if (!method || (method->requested && !opener_run(jni)) || !caller_find(&caller)) return 0;
  return (jint)range_push(&caller, &(RangeSource){FROM_METHOD, method->name, method->group, method, false});
}

static void close_range(JNIEnv* jni, jclass hooks, jlong token) {
  Caller caller;
  if (token && caller_find(&caller)) range_close(&caller, (uint32_t)token);
}

static jlong push(JNIEnv* jni, jclass hooks, jstring name, jstring group) {
  Label texts[2];
  Caller caller;
  if (!find_traced_caller(jni, &caller)) return 0;
  const RangeSource source = {FROM_API, read_label(jni, name, texts[0]), read_label(jni, group, texts[1]), NULL, false};
  return range_push(&caller, &source);
}

static void pop(JNIEnv* jni, jclass hooks) {
  Caller caller;
  if (find_traced_caller(jni, &caller)) range_pop(&caller, FROM_API, false);
}

static jlong start(JNIEnv* jni, jclass hooks, jstring name, jstring group) {
  static _Atomic uint64_t last_id;
  Label texts[2];
  Caller caller;
  if (!find_traced_caller(jni, &caller)) return 0;
  const RangeSource source = {FROM_API, read_label(jni, name, texts[0]), read_label(jni, group, texts[1]), NULL, false};
  const uint64_t id = ++last_id;
  range_start(&caller, &source, id);
  return (jlong)id;
}

static void stop(JNIEnv* jni, jclass hooks, jlong id) {
  Caller caller;
  if (find_traced_caller(jni, &caller)) range_stop(&caller, FROM_API, (uint64_t)id);
}

static void mark(JNIEnv* jni, jclass hooks, jstring name) {
  Label text;
  Caller caller;
  if (!find_traced_caller(jni, &caller)) return;
  range_mark(&caller, &(RangeSource){.origin = FROM_API, .name = read_label(jni, name, text)});
}

static void pause_tracing(JNIEnv* jni, jclass hooks) {
  if (opener_run(jni)) windows_set(0, false);
}

static void resume_tracing(JNIEnv* jni, jclass hooks) {
  if (opener_run(jni)) windows_set(0, true);
}

static bool is_system_function(void* function) {
  static const char* const LIBRARIES[] = {"/libc.so",  "/libm.so", "/libpthread.so", "/libdl.so",
                                          "/librt.so", "vdso",     "/libroctracer"};
  Dl_info found;
  if (!dladdr(function, &found)) return false;
  for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
    if (strstr(found.dli_fname, LIBRARIES[i])) return true;
  }
  return false;
}

static jint classify(JNIEnv* jni, jclass hooks, jlong function) {
  backends_discover(jni);
  return is_system_function((void*)function) ? SYSTEM_FUNCTION : (jint)hip_api_at((void*)function);
}

static jlong redirect(JNIEnv* jni, jclass hooks, jlong function) { return (jlong)roctx_redirect((void*)function); }

static jboolean annotates(JNIEnv* jni, jclass hooks) { return settings.annotate_only || forwards_ids(); }

static jint prepare_critical(JNIEnv* jni, jclass hooks, jlong function) {
  Caller caller;
  if (tracing == TRACING_OFF || !backends_have_runtime() || !caller_find(&caller)) return NOT_TRACING;
  caller_await_room(&caller);
  thread_describe(&caller, (uint64_t[FIELD_RANGES + 1]){[FIELD_BEGIN_NS] = quick_now_ns(&caller.carrier->clock)});
  return attribution_prepare(&caller, (uint64_t)function);
}

static void begin_annotated(JNIEnv* jni, jclass hooks, jlong function) {
  Caller caller;
  if (!backends_have_runtime() || !caller_find(&caller)) return;
  attribution_prepare(&caller, (uint64_t)function);
  forward_id_before_call(&caller);
}

static void end_annotated(JNIEnv* jni, jclass hooks) { forward_id_after_call(); }

static void deliver(JNIEnv* jni, jclass hooks, jint result) { hip_deliver(result); }

static void record_unseen(JNIEnv* jni, jclass hooks, jint api, jint result) {
  Caller caller;
  if (caller_find(&caller)) hip_record_unseen(&caller, (uint32_t)api, result);
}

#define STRING "Ljava/lang/String;"

static const JNINativeMethod NATIVES[] = {
    {"connectProbe", "(Z)" STRING, connect_jvm},
    {"registerBridge", "(Ljava/lang/Class;)V", jni_bridge_register},
    {"loadedClasses", "()[Ljava/lang/Class;", loaded_classes},
    {"classWillChange", "()V", class_will_change},
    {"isSetUpForJvmci", "()Z", is_set_up_for_jvmci},
    {"mapInlinedLines", "(" STRING STRING ")V", map_inlined_lines},
    {"preload", "(" STRING ")" STRING, preload},
    {"loadAnnotator", "()V", load_annotator},
    {"discover", "()V", discover},
    {"chainAddress", "()J", chain_address},
    {"defineMethod", "(I" STRING STRING STRING STRING ")V", define_method},
    {"openRange", "(I)I", open_range},
    {"close", "(J)V", close_range},
    {"push", "(" STRING STRING ")J", push},
    {"pop", "()V", pop},
    {"start", "(" STRING STRING ")J", start},
    {"stop", "(J)V", stop},
    {"mark", "(" STRING ")V", mark},
    {"reserveContext", "(I)J", tag_hooks_reserve_context},
    {"recordSpan", "(JZ)V", tag_hooks_record_span},
    {"recordEarlierSpan", "(JJJ" STRING "Z)V", tag_hooks_record_earlier_span},
    {"count", "(I)V", tag_hooks_count},
    {"pause", "()V", pause_tracing},
    {"resume", "()V", resume_tracing},
    {"classify", "(J)I", classify},
    {"redirect", "(J)J", redirect},
    {"annotates", "()Z", annotates},
    {"prepareCritical", "(J)I", prepare_critical},
    {"beginAnnotated", "(J)V", begin_annotated},
    {"endAnnotated", "()V", end_annotated},
    {"deliver", "(I)V", deliver},
    {"recordUnseen", "(II)V", record_unseen},
};

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  JNIEnv* jni;
  if ((*vm)->GetEnv(vm, (void**)&jni, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
  jclass hooks = (*jni)->FindClass(jni, "java/lang/HiptraceHooks");
  return hooks && (*jni)->RegisterNatives(jni, hooks, NATIVES, COUNT_OF(NATIVES)) == 0 ? JNI_VERSION_1_8 : JNI_ERR;
}
