#include "jvm/witness.h"

#include "jvm/bound_methods.h"
#include "jvm/feeders.h"
#include "jvm/java_threads.h"
#include "jvm/jvm.h"
#include "jvm/stacks.h"

enum { MAX_WAIT_S = 1 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static bool is_started, is_asked;
/* Null asks for the list. */
static JNIEnv* subject;
static Sighting answer;

static jthread find_thread(JNIEnv* jni, const JNIEnv* wanted) {
  jint count = 0;
  jthread *all = NULL, found = NULL;
  (*jvmti)->GetAllThreads(jvmti, &count, &all);
  for (jint i = 0; i < count && !found; i++) {
    if (jvm_env_of(jni, all[i]) == wanted) found = all[i];
  }
  (*jvmti)->Deallocate(jvmti, (unsigned char*)all);
  return found;
}

/* An FFM downcall's innermost frame is the JDK's too, but has bytecode. */
static bool is_native_of_jdk(const jvmtiFrameInfo* frame) {
  jclass owner;
  jobject loader;
  return frame->location < 0 && !(*jvmti)->GetMethodDeclaringClass(jvmti, frame->method, &owner) &&
         !(*jvmti)->GetClassLoader(jvmti, owner, &loader) && !loader;
}

static Sighting walk(JNIEnv* jni, const JNIEnv* wanted) {
  static WalkCache cache;
  const jthread carrier = find_thread(jni, wanted);
  if (!carrier) return (Sighting){0};
  const jthread thread = jvm_mounted_on(carrier);
  const Path path = stacks_walk(jni, thread, &cache, 0);
  if (!path.id || is_native_of_jdk(&cache.walked[0])) return (Sighting){0};
  return (Sighting){path.id, jvm_id_of(jni, thread), thread != carrier, bound_methods_find(cache.walked[0].method),
                    feeders_are_wanted() ? feeders_adopt(jni, thread) : NULL};
}

static JNIEnv* await_question(void) {
  pthread_mutex_lock(&lock);
  while (!is_asked) pthread_cond_wait(&changed, &lock);
  JNIEnv* question = subject;
  pthread_mutex_unlock(&lock);
  return question;
}

static void give_answer(Sighting sighting) {
  pthread_mutex_lock(&lock);
  answer = sighting;
  is_asked = false;
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&lock);
}

static void* serve(void* unused) {
  /* The most that HotSpot grants. It is only a promise, and takes no memory. */
  enum { LOCAL_REFERENCES = 1 << 16 };
  JNIEnv* jni = jvm_attach("hiptrace-witness", NULL);
  if (!jni) return unused;
  for (;;) {
    const JNIEnv* question = await_question();
    Sighting sighting = {0};
    if ((*jni)->PushLocalFrame(jni, LOCAL_REFERENCES) == JNI_OK) {
      if (question) {
        sighting = walk(jni, question);
      } else {
        java_threads_list(jni);
      }
      (*jni)->PopLocalFrame(jni, NULL);
    }
    (*jni)->ExceptionClear(jni);
    give_answer(sighting);
  }
}

static bool start(void) {
  pthread_t thread;
  if (!is_started && pthread_create(&thread, NULL, serve, NULL) == 0) is_started = pthread_detach(thread) == 0;
  return is_started;
}

bool witness_walk(JNIEnv* thread, Sighting* sighting) {
  pthread_mutex_lock(&lock);
  /* Nobody waits behind a question that is overdue. */
  const bool is_free = !is_asked && start();
  if (is_free) {
    subject = thread;
    is_asked = true;
    pthread_cond_broadcast(&changed);
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += MAX_WAIT_S;
    while (is_asked && pthread_cond_timedwait(&changed, &lock, &deadline) == 0) continue;
  }
  const bool is_answered = is_free && !is_asked;
  *sighting = answer;
  pthread_mutex_unlock(&lock);
  return is_answered;
}

bool witness_list_threads(void) { return witness_walk(NULL, &(Sighting){0}); }
