/* Finds a moment when no thread is in a CUDA call, and keeps it so for a short time. If CUPTI's records are turned off
 * while a thread is launching, it may never record that thread's work again, and it reports no error. */
#pragma once

#include "cuda/threads.h"

/* Every call is counted, traced or not. Returns whether it is the thread's outermost. */
static inline bool cuda_gate_enter(CudaThread* current) {
  const uint32_t outer = atomic_load_explicit(&current->depth, memory_order_relaxed);
  atomic_store_explicit(&current->depth, outer + 1, memory_order_relaxed);
  atomic_signal_fence(memory_order_seq_cst);
  return !outer;
}

/* A call that began before CUPTI's callbacks were on was never counted. Returns whether it was the outermost. */
static inline bool cuda_gate_leave(CudaThread* current) {
  const uint32_t depth = atomic_load_explicit(&current->depth, memory_order_relaxed);
  if (depth) atomic_store_explicit(&current->depth, depth - 1, memory_order_release);
  return depth <= 1;
}

/* Waits while the gate is closed. An outermost call does so after entering, whenever the gate might close. */
void cuda_gate_pass(CudaThread* current);

/* Returns false, with the gate open, if some call does not end soon. One thread at a time. */
bool cuda_gate_close(void);

void cuda_gate_open(void);
