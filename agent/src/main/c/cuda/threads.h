/* What other threads need to know of an OS thread's CUDA calls. */
#pragma once

/* Each has a cache line, since its owner writes it in every call. */
typedef struct CudaThread {
  /* How many CUDA calls the thread is in, followed or not. */
  _Alignas(64) _Atomic uint32_t depth;
  /* How many of them are queries that may be dropped. */
  _Atomic uint32_t open_queries;
  /* A call is being followed. */
  atomic_bool awaits_return;
  atomic_bool is_taken;
  struct CudaThread* older;
} CudaThread;

extern __thread CudaThread* current_cuda_thread __attribute__((tls_model("initial-exec")));

/* These are reused but never freed, so any thread may follow `older` from here. */
extern CudaThread* _Atomic newest_cuda_thread;

CudaThread* cuda_thread_create(void);

/* Returns null if memory has run out. */
static inline CudaThread* cuda_thread(void) { return current_cuda_thread ? current_cuda_thread : cuda_thread_create(); }
