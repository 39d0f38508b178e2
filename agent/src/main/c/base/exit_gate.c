#include "base/exit_gate.h"

#include <unistd.h>

/* A thread that takes longer is waiting for the GPU. */
static const uint64_t MAX_WAIT_NS = NS_PER_S / 2;

static atomic_bool is_closed;
static atomic_int inside;
static _Atomic pid_t owner;

static void close_gate(void) {
  /* A forked child has the count, but not the threads. */
  if (atomic_exchange(&is_closed, true) || getpid() != owner) return;
  for (const uint64_t deadline_ns = now_ns() + MAX_WAIT_NS; inside && now_ns() < deadline_ns;) sleep_ms(1);
}

void exit_gate_arm(void) {
  atomic_compare_exchange_strong(&owner, &(pid_t){0}, getpid());
  atexit(close_gate);
}

bool exit_gate_enter(void) {
  inside++;
  if (!is_closed) return true;
  inside--;
  return false;
}

void exit_gate_leave(void) { inside--; }

bool exit_gate_is_closed(void) { return is_closed; }
