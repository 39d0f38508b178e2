#include "cuda/queries.h"

#include <stdio.h>

#include "cuda/functions.h"
#include "record/carriers.h"
#include "store/notices.h"
#include "store/status.h"

enum { QUERY_FOLLOWED, QUERY_DROPPED };

/* Few enough for their names to fit in one notice. */
enum { MAX_DROPS_AT_ONCE = 16, NAMES_BYTES = 800 };

/* Time for busy threads to come to the end of a call. */
static const long SETTLING_US = 200;

/* Threads wait for well under a millisecond. The limit is for one that holds a lock which CUPTI turns out to need. */
static const uint64_t MAX_WAIT_NS = 100 * NS_PER_MS;

static atomic_bool is_dropping;
static SpinLock switch_lock;

static bool lock_in_time(void) {
  const uint64_t deadline_ns = now_ns() + MAX_WAIT_NS;
  while (atomic_exchange(&switch_lock, true)) {
    if (now_ns() > deadline_ns) return false;
    sched_yield();
  }
  return true;
}

/* CUPTI saw this call begin just before its callback went off, so it must see it end too. A later tick tries again. */
FEW_CALLS static void follow_again(Callback* query) {
  const bool is_locked = lock_in_time();
  if (query->query_state == QUERY_DROPPED) callback_switch(query, true);
  query->query_state = QUERY_FOLLOWED;
  if (is_locked) spin_unlock(&switch_lock);
}

void query_guard(CudaThread* current, Callback* query, const CuptiCall* data) {
  const uint32_t open = atomic_load_explicit(&current->open_queries, memory_order_relaxed);
  if (data->site == SITE_ENTER) {
    /* In this order: either the thread sees that the query is dropped, or the one that drops it sees this call. */
    current->open_queries = open + 1;
    if (query->query_state == QUERY_DROPPED) follow_again(query);
  } else if (open) {
    /* A call that began before its callback was on was never counted. */
    atomic_store_explicit(&current->open_queries, open - 1, memory_order_release);
  }
}

void query_count(Callback* query) {
  if (atomic_load_explicit(&query->query_calls, memory_order_relaxed) <= MAX_QUERY_CALLS) query->query_calls++;
}

FEW_CALLS static void wait_for_drop(void) {
  const uint64_t deadline_ns = now_ns() + MAX_WAIT_NS;
  while (is_dropping && now_ns() < deadline_ns) sched_yield();
}

void queries_await_drop(void) {
  if (atomic_load_explicit(&is_dropping, memory_order_relaxed)) wait_for_drop();
}

static bool any_thread_is_in_a_query(void) {
  for (const CudaThread* other = newest_cuda_thread; other; other = other->older) {
    if (other->open_queries) return true;
  }
  return false;
}

/* All or none, so that the driver's queries under one of the runtime's do not outlast it. */
static bool drop(Callback** queries, size_t count) {
  spin_lock(&switch_lock);
  for (size_t i = 0; i < count; i++) queries[i]->query_state = QUERY_DROPPED;
  const bool is_safe = !any_thread_is_in_a_query();
  for (size_t i = 0; i < count; i++) {
    if (is_safe) {
      callback_switch(queries[i], false);
      /* A thread that gave up waiting for the lock may have turned it on before this turned it off. */
      if (queries[i]->query_state == QUERY_FOLLOWED) callback_switch(queries[i], true);
    } else {
      queries[i]->query_state = QUERY_FOLLOWED;
    }
  }
  spin_unlock(&switch_lock);
  return is_safe;
}

static void say_dropped(Callback** queries, size_t count, uint64_t time_ns) {
  static bool is_said[CALLBACK_COUNT];
  char names[NAMES_BYTES] = "";
  for (size_t i = 0; i < count; i++) {
    if (is_said[queries[i] - callbacks]) continue;
    is_said[queries[i] - callbacks] = true;
    char name[CUDA_NAME_BYTES];
    cuda_function_name(queries[i]->name, name);
    const size_t used = strlen(names);
    snprintf(names + used, sizeof names - used, "%s%.*s", used ? ", " : "", (int)strcspn(name, "@"), name);
  }
  if (!*names) return;
  notice("from %.3f s on, these queries are not followed, as each was called over %d times (api=* keeps them): %s",
         (double)(time_ns - status_get(STATUS_START_NS)) / NS_PER_S, MAX_QUERY_CALLS, names);
}

void queries_drop_frequent(void) {
  Callback* due[MAX_DROPS_AT_ONCE];
  size_t count = 0;
  /* The runtime's come first, in case there is no room for all. */
  for (size_t i = CALLBACK_COUNT; i-- && count < MAX_DROPS_AT_ONCE;) {
    Callback* query = &callbacks[i];
    if (query->query_calls > MAX_QUERY_CALLS && query->query_state == QUERY_FOLLOWED) due[count++] = query;
  }
  if (!count) return;
  const bool outer = own_call_begin();
  is_dropping = true;
  sleep_us(SETTLING_US);
  const uint64_t time_ns = now_ns();
  const bool is_dropped = drop(due, count);
  is_dropping = false;
  own_call_end(outer);
  if (is_dropped) say_dropped(due, count, time_ns);
}
