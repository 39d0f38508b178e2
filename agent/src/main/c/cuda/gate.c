#include "cuda/gate.h"

#include "cuda/threads.h"

/* Enough for launches to end. A longer call is waiting for the GPU, and other threads should not wait with it. */
static const uint64_t EMPTYING_NS = NS_PER_MS / 2;

/* The gate is closed for about 0.1 ms. The limit is for a thread that holds a lock which CUPTI turns out to need. */
static const uint64_t MAX_WAIT_NS = 100 * NS_PER_MS;

static atomic_bool is_closed;

FEW_CALLS static void wait_outside(CudaThread* current) {
  const uint64_t deadline_ns = now_ns() + MAX_WAIT_NS;
  do {
    current->depth = 0;
    while (is_closed && now_ns() < deadline_ns) sched_yield();
    current->depth = 1;
  } while (is_closed && now_ns() < deadline_ns);
}

void cuda_gate_pass(CudaThread* current) {
  /* Stored again, in order with the load: either this thread sees the gate closed, or the closer sees this call. */
  current->depth = 1;
  if (is_closed) wait_outside(current);
}

bool cuda_gate_close(void) {
  is_closed = true;
  const uint64_t deadline_ns = now_ns() + EMPTYING_NS;
  for (const CudaThread* other = newest_cuda_thread; other; other = other->older) {
    while (other->depth) {
      if (now_ns() > deadline_ns) return is_closed = false;
      sched_yield();
    }
  }
  return true;
}

void cuda_gate_open(void) { is_closed = false; }
