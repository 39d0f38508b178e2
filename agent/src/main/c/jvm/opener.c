#include "jvm/opener.h"

#include "jvm/jvm.h"
#include "store/state.h"

/* The waiting thread may hold a lock that Java needs, such as the loader's. */
static const uint64_t MAX_WAIT_NS = 2 * NS_PER_S;

static jclass hooks_class;
static jmethodID start_session;
static atomic_bool is_connected, has_tried;
static _Atomic uint64_t asked_ns;

void opener_connect(JNIEnv* jni, jclass hooks) {
  hooks_class = (*jni)->NewGlobalRef(jni, hooks);
  start_session = (*jni)->GetStaticMethodID(jni, hooks, "startSession", "()V");
  is_connected = true;
}

bool opener_run(JNIEnv* jni) {
  if (!has_tried && jni && !(*jni)->ExceptionCheck(jni)) {
    (*jni)->CallStaticVoidMethod(jni, hooks_class, start_session);
    if ((*jni)->ExceptionCheck(jni)) (*jni)->ExceptionClear(jni);
    has_tried = true;
  }
  return trace_is_open();
}

static void* attach_and_run(void* unused) {
  JNIEnv* jni = jvm_attach("hiptrace-opener", NULL);
  if (!jni) return unused;
  opener_run(jni);
  jvm_detach();
  return unused;
}

bool opener_ask(bool may_wait) {
  if (has_tried || !is_connected || !may_wait) return trace_is_open();
  pthread_t thread;
  if (atomic_compare_exchange_strong(&asked_ns, &(uint64_t){0}, now_ns()) &&
      pthread_create(&thread, NULL, attach_and_run, NULL) == 0) {
    pthread_detach(thread);
  }
  while (!has_tried && now_ns() - asked_ns < MAX_WAIT_NS) sleep_ms(1);
  return trace_is_open();
}
