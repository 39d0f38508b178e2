#include "hip/device_syncs.h"

#include <unistd.h>

#include "base/exit_gate.h"
#include "hip/api.h"
#include "hip/errors.h"
#include "hip/host_waits.h"
#include "hip/library.h"
#include "record/carriers.h"
#include "record/streams.h"

typedef struct {
  atomic_bool is_running, was_put_off;
  HipLibrary* copy;
  int device;
} Sync;

static Sync syncs[HIP_MAX_COPIES][HIP_MAX_DEVICES];
static _Atomic pid_t owner;

static Sync* sync_of(int device) {
  return device >= 0 && device < HIP_MAX_DEVICES ? &syncs[hip - hip_copies][device] : NULL;
}

/* hipDeviceSynchronize would spoil every open capture. Freeing pinned memory waits for the same streams, and in the
 * relaxed mode leaves captures alone. */
static void* synchronize(void* argument) {
  Sync* sync = argument;
  hip = sync->copy;
  own_call_begin();
  if (exit_gate_enter()) {
    void* memory;
    hip->exchange_capture_mode(&(int){HIP_CAPTURE_RELAXED});
    sync->was_put_off = hip->set_device(sync->device) != 0 || hip_host_waits_remain(sync->device);
    if (!sync->was_put_off && hip->allocate_host(&memory, 1, 0) == 0) hip->free_host(memory);
    exit_gate_leave();
  }
  sync->is_running = false;
  return NULL;
}

/* A sync that woke up among HIP's exit handlers would use what they free. Where they wait for the same work, waiting
 * for it before them costs nothing. */
static void await_syncs(void) {
  /* A forked child has the flags, but not the threads. */
  for (size_t copy = 0; copy < hip_copy_count && getpid() == owner; copy++) {
    for (int device = 0; device < HIP_MAX_DEVICES && hip_copies[copy].release.waits_at_exit; device++) {
      while (syncs[copy][device].is_running) sleep_ms(1);
    }
  }
}

void hip_sync_start(int device) {
  if (!atomic_exchange(&owner, getpid())) {
    atexit(await_syncs);
    exit_gate_arm();
  }
  Sync* sync = sync_of(device);
  if (!sync || atomic_exchange(&sync->is_running, true)) return;
  sync->was_put_off = false;
  sync->copy = hip;
  sync->device = device;
  pthread_t thread;
  if (pthread_create(&thread, NULL, synchronize, sync) == 0) {
    pthread_detach(thread);
  } else {
    sync->is_running = false;
  }
}

bool hip_sync_is_running(int device) {
  const Sync* sync = sync_of(device);
  return sync && sync->is_running;
}

bool hip_sync_was_put_off(int device) {
  const Sync* sync = sync_of(device);
  return sync && sync->was_put_off;
}

int hip_sync_stream(uint64_t stream) {
  const HipOwnCall own = hip_own_call_begin();
  int mode = HIP_CAPTURE_RELAXED, capturing;
  hip->exchange_capture_mode(&mode);
  const int result = hip->is_capturing(stream, &capturing) == 0 && !capturing ? hip->synchronize_stream(stream) : 0;
  hip->exchange_capture_mode(&mode);
  hip_own_call_end(own);
  return result;
}

/* HIP waits for a stream's work as the last holder lets go, and that would not be this call. */
void hip_sync_before_destroy(uint64_t stream) {
  if (stream > STREAM_PER_THREAD && hip_sync_is_running(hip->stream_device(stream))) hip_sync_stream(stream);
}

void hip_sync_before_reset(void) {
  while (hip_sync_is_running(hip->stream_device(0))) sleep_ms(1);
}
