#include "record/sampler.h"

#include <sys/param.h>

#include "base/compiler_signal.h"
#include "base/exit_gate.h"
#include "jvm/feeders.h"
#include "jvm/glimpses.h"
#include "jvm/jvm.h"
#include "jvm/stacks.h"
#include "record/gc_pauses.h"
#include "record/sample_pace.h"
#include "record/samples.h"
#include "store/notices.h"
#include "store/state.h"

static const Pace USUAL_PACE = {.interval_ns = 4 * NS_PER_MS, .allowance_ns = 200 * NS_PER_MS};
static const Pace PACE_IF_ALL_STOP = {.interval_ns = 20 * NS_PER_MS, .allowance_ns = 10 * NS_PER_MS};

/* Many threads are likely to leave no CPU to spare, and each would gain little from the allowance. */
enum { MANY_FEEDERS = 16 };
static const uint64_t ALLOWANCE_WITH_MANY_NS = 25 * NS_PER_MS;

/* How soon the sampler notices a window or a GPU call, when there has been none. */
static const uint64_t POLL_NS = 20 * NS_PER_MS;

static atomic_bool is_switched_off, is_stopped;

void sampler_switch(bool on) { is_switched_off = !on; }

void sampler_stop(void) { is_stopped = true; }

/* The JVM stops a running thread with the signal that a compiler may have taken over. */
static bool waits_for_compiler(void) {
  /* A compiler's first run takes a second or two, and is not worth a word. */
  enum { NOTABLE_POLLS = 1500 };
  static uint64_t polls;
  if (!compiler_has_signal()) return false;
  if (++polls == NOTABLE_POLLS) notice("no samples were taken while LLVM handled SIGSEGV, for 30 seconds or more");
  return true;
}

static bool may_sample(void) {
  return tracing == TRACING_ON && !is_switched_off && !stacks_are_changing() && !waits_for_compiler();
}

/* Returns how long to wait for the next. */
static uint64_t run_round(JNIEnv* jni, Pace* pace, uint64_t due_ns) {
  static uint64_t last_cpu_ns, wait_ns = NS_PER_MS;
  const uint64_t begin_ns = now_ns(), collections = gc_pauses_ended();
  const uint64_t silence_ns = samples_take(jni, (Turn){due_ns, wait_ns});
  const uint64_t stall_ns = glimpses_take_stall_ns();
  /* This covers waking up too. A walk that had to wait for a collection is not to blame for that time. */
  const uint64_t cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
  const uint64_t cost_ns = cpu_ns - last_cpu_ns + (gc_pauses_ended() == collections ? stall_ns : 0);
  last_cpu_ns = cpu_ns;
  if (feeders_extent() > MANY_FEEDERS) pace->allowance_ns = MIN(pace->allowance_ns, ALLOWANCE_WITH_MANY_NS);
  wait_ns = pace_next_wait_ns(pace, cost_ns);
  wait_ns = MAX(wait_ns, MIN(pace_rest_ns(silence_ns), POLL_NS));
  /* How long a round takes depends on where the threads were, so it must not put off the next. */
  return wait_ns - (now_ns() - begin_ns) % wait_ns;
}

static void* serve(void* group) {
  /* The JVM does not pass the name on to tools such as top, and Linux takes 15 characters. */
  pthread_setname_np(pthread_self(), "hiptrace-sample");
  JNIEnv* jni = jvm_attach("hiptrace-sampler", group);
  if (!jni) {
    notice("no samples were taken: the JVM did not accept the sampler's thread");
    return NULL;
  }
  glimpses_connect(jni);
  Pace pace = glimpses_stop_all_threads() ? PACE_IF_ALL_STOP : USUAL_PACE;
  samples_skip(jni);
  uint64_t due_ns = now_ns();
  while (trace_is_open() && !is_stopped && exit_gate_enter()) {
    uint64_t wait_ns = POLL_NS;
    if (may_sample()) {
      wait_ns = run_round(jni, &pace, due_ns);
    } else {
      samples_skip(jni);
    }
    exit_gate_leave();
    due_ns = now_ns() + wait_ns;
    jvm_rest(wait_ns);
  }
  /* A dying JVM would wait for a thread in native code, and an exiting process must not be called into. */
  while (is_stopped || exit_gate_is_closed()) jvm_rest(NS_PER_S);
  jvm_detach();
  return NULL;
}

void sampler_start(void) {
  JNIEnv* jni = jvm_jni();
  if (!jni) return;
  if (glimpses_stop_all_threads()) {
    notice("JDK %d stops all threads to take a sample of one, so it is sampled less often than JDK 16 and later",
           jvm_release);
  }
  pthread_t thread;
  if (pthread_create(&thread, NULL, serve, jvm_system_group(jni)) == 0) {
    pthread_detach(thread);
  } else {
    notice("no samples were taken: the sampler's thread could not be started");
  }
}
