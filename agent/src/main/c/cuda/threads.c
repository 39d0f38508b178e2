#include "cuda/threads.h"

#include <errno.h>

__thread CudaThread* current_cuda_thread;
CudaThread* _Atomic newest_cuda_thread;

static pthread_key_t exit_key;

static void release(void* value) {
  CudaThread* ended = value;
  current_cuda_thread = NULL;
  ended->depth = 0;
  ended->open_queries = 0;
  ended->awaits_return = false;
  ended->is_taken = false;
}

__attribute__((constructor)) static void create_exit_key(void) { pthread_key_create(&exit_key, release); }

static CudaThread* take(void) {
  for (CudaThread* old = newest_cuda_thread; old; old = old->older) {
    if (!old->is_taken && !atomic_exchange(&old->is_taken, true)) return old;
  }
  CudaThread* fresh = aligned_alloc(_Alignof(CudaThread), sizeof *fresh);
  if (!fresh) return NULL;
  *fresh = (CudaThread){.is_taken = true, .older = newest_cuda_thread};
  while (!atomic_compare_exchange_weak(&newest_cuda_thread, &fresh->older, fresh)) continue;
  return fresh;
}

FEW_CALLS CudaThread* cuda_thread_create(void) {
  const int saved_errno = errno;
  if ((current_cuda_thread = take())) pthread_setspecific(exit_key, current_cuda_thread);
  errno = saved_errno;
  return current_cuda_thread;
}
