#include "entry/backends.h"

#include <dlfcn.h>
#include <errno.h>

#include "base/exit_gate.h"
#include "base/libraries.h"
#include "base/settings.h"
#include "cuda/backend.h"
#include "hip/backend.h"
#include "jvm/opener.h"
#include "nvtx/backend.h"
#include "record/backend.h"
#include "record/carriers.h"
#include "record/launches.h"
#include "roctx/backend.h"
#include "roctx/roctracer.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/status.h"
#include "store/windows.h"

/* roctx's newer generation comes first, since the first one found is the one that gets our ranges. */
static const Backend* const BACKENDS[] = {&ROCTRACER, &ROCTX_SDK, &ROCTX_CLASSIC, &NVTX, &HIP, &CUDA};

enum { BACKEND_COUNT = COUNT_OF(BACKENDS) };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void* _Atomic hooked[BACKEND_COUNT];
static atomic_bool runtime_found;
static _Atomic uint64_t loads_handled;

static void on_window_changed(void) {
  for (size_t i = 0; i < BACKEND_COUNT; i++) {
    if (hooked[i] && BACKENDS[i]->window_changed) BACKENDS[i]->window_changed();
  }
}

static void announce_runtime(const char* name, const char* path) {
  for (size_t i = 0; i < BACKEND_COUNT; i++) {
    if (BACKENDS[i]->runtime_found) BACKENDS[i]->runtime_found(name, path);
  }
}

/* Returns whether the library was found and dealt with. */
static bool hook(size_t index, const char* path, JNIEnv* jni) {
  const Backend* backend = BACKENDS[index];
  /* The handle is never closed, which keeps the library loaded. */
  void* library = dlopen(*path ? path : NULL, RTLD_LAZY | RTLD_NOLOAD);
  void* function = library ? dlsym(library, backend->symbol) : NULL;
  Dl_info definer;
  if (!function || !dladdr(function, &definer)) return true;
  if (backend->runtime_name && !opener_run(jni)) return jni != NULL;

  pthread_mutex_lock(&lock);
  if (!hooked[index]) {
    if (backend->runtime_name) announce_runtime(backend->runtime_name, definer.dli_fname);
    backend->hook(library, definer.dli_fname);
    exit_gate_arm();
    hooked[index] = function;
    windows_listener = on_window_changed;
    if (backend->runtime_name) runtime_found = true;
  } else if (hooked[index] != function && backend->hooks_every_copy) {
    backend->hook(library, definer.dli_fname);
  } else if (hooked[index] != function && backend->runtime_name && !settings.annotate_only) {
    status_set(STATUS_GAP_CUT_SHORT, 1);
    notice("a second copy of %s is loaded, %s; only the first is traced", backend->runtime_name, definer.dli_fname);
  }
  pthread_mutex_unlock(&lock);
  return true;
}

void backends_discover(JNIEnv* jni) {
  /* Every thread that sees news looks for itself, so that none can call a runtime that another is yet to hook. */
  for (uint64_t loads; (loads = libraries_loaded()) != loads_handled;) {
    const int saved_errno = errno;
    bool done = true;
    for (size_t i = 0; i < BACKEND_COUNT; i++) {
      if (BACKENDS[i]->anticipate) BACKENDS[i]->anticipate();
    }
    for (size_t i = 0; i < BACKEND_COUNT; i++) {
      char** paths = libraries_naming(BACKENDS[i]->symbol);
      for (char** path = paths; path && *path; path++) {
        done &= hook(i, *path, jni);
        free(*path);
      }
      free(paths);
    }
    errno = saved_errno;
    if (!done) return;
    loads_handled = loads;
  }
}

bool backends_have_runtime(void) { return runtime_found; }

void backends_tick(void) {
  if (!exit_gate_enter()) return;
  const bool outer = own_call_begin();
  for (size_t i = 0; i < BACKEND_COUNT; i++) {
    if (hooked[i] && BACKENDS[i]->tick) BACKENDS[i]->tick();
  }
  own_call_end(outer);
  exit_gate_leave();
}

/* Shared by the thread that waits and the one that asks the runtimes. The last to leave frees it. */
typedef struct {
  LaunchWait wait;
  atomic_int owners;
} Flush;

static atomic_int running_flushes;

static void leave(Flush* flush) {
  if (--flush->owners == 0) free(flush);
}

static void* flush_all(void* argument) {
  Flush* flush = argument;
  own_call_begin();
  for (size_t i = 0; i < BACKEND_COUNT; i++) {
    if (!hooked[i] || !BACKENDS[i]->flush || !exit_gate_enter()) continue;
    BACKENDS[i]->flush(flush->wait);
    exit_gate_leave();
  }
  running_flushes--;
  leave(flush);
  return NULL;
}

/* Past the limit, a flush relies on those that are running. */
static void start(Flush* flush) {
  enum { MAX_RUNNING_FLUSHES = 64 };
  pthread_t thread;
  flush->owners++;
  if (++running_flushes <= MAX_RUNNING_FLUSHES && pthread_create(&thread, NULL, flush_all, flush) == 0) {
    pthread_detach(thread);
  } else {
    running_flushes--;
    flush->owners--;
  }
}

void backends_flush(uint64_t timeout_ns) {
  Flush* flush = runtime_found ? malloc(sizeof *flush) : NULL;
  if (!flush) return;
  LaunchWait wait = flush->wait = launches_begin_wait(timeout_ns, windows_are_held());
  flush->owners = 1;
  start(flush);
  while ((flush->owners > 1 || launches_are_due(&wait)) && now_ns() < wait.deadline_ns) sleep_ms(1);
  launches_give_up(&wait);
  leave(flush);
}
