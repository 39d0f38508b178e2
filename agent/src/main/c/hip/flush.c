/* HIP reports a stream's ops in batches, and none at exit. A query ends the batch without waiting for it, or making
 * the stream wait for another. A sync reaches more, but could hang behind an endless kernel, and so comes second. */
#include "hip/flush.h"

#include <sys/param.h>

#include "base/exit_gate.h"
#include "hip/api.h"
#include "hip/device_syncs.h"
#include "hip/library.h"
#include "hip/releases.h"
#include "hip/turns.h"
#include "record/launches.h"
#include "record/streams.h"

enum { MAX_STREAMS = 4096 };

/* For a call of the application's to return, for a stream to fall idle, and for ops that are on their way. */
static const uint64_t PATIENCE_NS = 10 * NS_PER_MS;

/* How long the application is kept from its streams while a device is synchronised. */
static const uint64_t SYNC_CLAIM_NS = 100 * NS_PER_MS;

/* A stream with launches that lack ops. */
typedef struct {
  int device;
  uint64_t handle, last_launch_ns;
  bool is_due;
  /* One of the launches has no op at all. A graph that has some is only missing its branches. */
  bool has_silent_launch;
} Stream;

typedef struct {
  size_t count;
  Stream streams[MAX_STREAMS];
  uint64_t due_ops;
} Pending;

typedef enum { STREAM_IDLE, STREAM_BUSY, STREAM_OUT_OF_REACH } StreamState;

/* What one pass over the streams has found out about a device. */
typedef struct {
  bool needs_sync;
  /* Work that may never end is running on a stream; and on one that the default stream waits for. */
  bool is_busy, default_stream_would_wait;
} Device;

typedef struct {
  LaunchWait wait;
  Pending pending;
  /* No op has come for some time, so asking gently is not enough. */
  bool is_stalled;
  bool synced[HIP_MAX_COPIES][HIP_MAX_DEVICES];
} Flush;

/* One flush at a time makes claims. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_uncounted_work[HIP_MAX_COPIES][HIP_MAX_DEVICES];

static bool has_time(const Flush* flush) { return now_ns() < flush->wait.deadline_ns && !exit_gate_is_closed(); }

static void collect(const PendingLaunch* launch, void* context) {
  Pending* pending = context;
  if (launch->key & LAUNCH_KEY_OF_OTHER_RUNTIME || !launch->device || launch->device > HIP_MAX_DEVICES) return;
  const int device = (int)launch->device - 1;
  const uint64_t handle = stream_handle(launch->stream);
  Stream *stream = pending->streams, *end = stream + pending->count;
  while (stream < end && (stream->device != device || stream->handle != handle)) stream++;
  if (stream == end) {
    if (pending->count == MAX_STREAMS) return;
    pending->streams[pending->count++] = (Stream){.device = device, .handle = handle};
  }
  stream->last_launch_ns = MAX(stream->last_launch_ns, launch->begin_ns);
  stream->is_due |= launch->is_due;
  stream->has_silent_launch |= !launch->has_op;
  if (launch->is_due) pending->due_ops += launch->missing_ops;

  /* HIP moves a copy that concerns only another device to that device's default stream. */
  const uint16_t owner = MAX(launch->from_device, launch->to_device);
  if (owner && launch->from_device != launch->device && launch->to_device != launch->device) {
    collect(
        &(PendingLaunch){
            .device = owner, .begin_ns = launch->begin_ns, .has_op = launch->has_op, .is_due = launch->is_due},
        pending);
  }
}

/* A query would spoil a capture. Another thread's own default stream has no handle here. */
static bool can_be_queried(const Stream* stream, const Device* device) {
  if (!stream->handle) return hip->release.queries_default_stream_alone || !device->default_stream_would_wait;
  int capturing;
  return stream->handle != STREAM_PER_THREAD && !hip_stream_may_be_gone(stream->handle, stream->last_launch_ns) &&
         hip->stream_device(stream->handle) >= 0 && hip->is_capturing(stream->handle, &capturing) == 0 && !capturing;
}

static bool blocks_default_stream(uint64_t handle) {
  unsigned flags;
  return handle && hip->stream_flags(handle, &flags) == 0 && !(flags & HIP_STREAM_NON_BLOCKING);
}

/* Whether a sync of an idle stream would return at once. */
static bool can_be_synchronized(const Stream* stream, const Device* device) {
  if (stream->handle || hip->release.synchronizes_default_stream_alone) return true;
  return !device->default_stream_would_wait && hip->query_stream(0) == 0;
}

/* The marker that a query adds is waited for under the claim, so that the application does not find it there. */
static StreamState query(const Flush* flush, const Stream* stream, Device* device) {
  const HipRelease* release = &hip->release;
  const uint64_t handle = !stream->handle && release->queries_default_stream_alone ? STREAM_LEGACY : stream->handle;
  const uint64_t deadline_ns = now_ns() + (stream->is_due ? PATIENCE_NS : 0);
  int result;
  while ((result = hip->query_stream(handle)) == HIP_ERROR_NOT_READY && now_ns() < deadline_ns) sleep_us(50);
  if (result == HIP_ERROR_NOT_READY) {
    device->default_stream_would_wait |= blocks_default_stream(stream->handle);
    return STREAM_BUSY;
  }
  /* A query does not end a batch whose last command records an event. */
  if (!result && flush->is_stalled && can_be_synchronized(stream, device)) hip->synchronize_stream(handle);
  return STREAM_IDLE;
}

static void visit(const Flush* flush, const Stream* stream, Device* device) {
  StreamState state = STREAM_BUSY;
  if (hip->set_device(stream->device) == 0 && hip_claim(stream->handle, now_ns() + PATIENCE_NS)) {
    state = can_be_queried(stream, device) ? query(flush, stream, device) : STREAM_OUT_OF_REACH;
    hip_claim_end();
  }
  if (state == STREAM_BUSY && stream->has_silent_launch) {
    device->is_busy = true;
  } else if (stream->is_due && flush->is_stalled) {
    device->needs_sync = true;
  }
}

static bool synchronize(int device) {
  if (hip_sync_is_running(device) || !hip_claim(HIP_EVERY_STREAM, now_ns() + PATIENCE_NS)) return false;
  hip_sync_start(device);
  const uint64_t deadline_ns = now_ns() + SYNC_CLAIM_NS;
  while (hip_sync_is_running(device) && now_ns() < deadline_ns) sleep_us(50);
  hip_claim_end();
  return !hip_sync_was_put_off(device);
}

/* Returns whether uncounted ops may still be on their way. */
static bool flush_copy(Flush* flush) {
  const size_t copy = (size_t)(hip - hip_copies);
  const Stream *streams = flush->pending.streams, *end = streams + flush->pending.count;
  Device devices[HIP_MAX_DEVICES] = {0};
  hip->exchange_capture_mode(&(int){HIP_CAPTURE_RELAXED});
  /* The default streams come last, since it depends on the others whether they can be queried. */
  for (int defaults = 0; defaults < 2; defaults++) {
    for (const Stream* stream = streams; stream < end && has_time(flush); stream++) {
      if ((stream->handle == 0) == defaults) visit(flush, stream, &devices[stream->device]);
    }
  }
  bool is_waiting = false;
  for (int device = 0; device < HIP_MAX_DEVICES && has_time(flush); device++) {
    bool* synced = &flush->synced[copy][device];
    const bool uncounted = has_uncounted_work[copy][device];
    if ((devices[device].needs_sync || uncounted) && !devices[device].is_busy && !*synced) {
      has_uncounted_work[copy][device] = false;
      *synced = synchronize(device);
      if (uncounted && !*synced) has_uncounted_work[copy][device] = true;
    }
    is_waiting |= *synced && hip_sync_is_running(device);
  }
  return is_waiting;
}

static bool flush_copies(Flush* flush) {
  bool is_waiting = false;
  for (hip = hip_copies; hip < hip_copies + hip_copy_count; hip++) {
    if (hip->slot_is_ours && hip->has_launched) is_waiting |= flush_copy(flush);
  }
  return is_waiting;
}

static bool take_lock(uint64_t deadline_ns) {
  while (pthread_mutex_trylock(&lock) != 0) {
    if (now_ns() >= deadline_ns || exit_gate_is_closed()) return false;
    sleep_us(200);
  }
  return true;
}

void hip_flush(LaunchWait wait) {
  Flush* flush = calloc(1, sizeof *flush);
  if (!flush) return;
  flush->wait = wait;
  Pending* pending = &flush->pending;
  uint64_t progress_ns = 0, last_due_ops = 0;
  for (bool goes_on = true; goes_on && has_time(flush) && take_lock(wait.deadline_ns);) {
    pending->count = pending->due_ops = 0;
    launches_visit(&wait, collect, pending);
    if (pending->due_ops != last_due_ops) progress_ns = now_ns();
    last_due_ops = pending->due_ops;
    flush->is_stalled = now_ns() >= progress_ns + PATIENCE_NS;
    goes_on = flush_copies(flush) || pending->due_ops;
    /* Under the lock, so that the application gets its turn whatever other flushes there are. */
    if (goes_on) sleep_us(500);
    pthread_mutex_unlock(&lock);
    if (goes_on) sleep_us(500);
  }
  free(flush);
}

/* Only a graph's launch has a note. */
static void mark_device_of_graph(const PendingLaunch* launch, void* context) {
  bool* devices = context;
  if (launch->note && launch->device && launch->device <= HIP_MAX_DEVICES) devices[launch->device - 1] = true;
}

void hip_flush_graphs(void) {
  const LaunchWait wait = launches_begin_wait(SYNC_CLAIM_NS, false);
  bool devices[HIP_MAX_DEVICES] = {0};
  launches_visit(&wait, mark_device_of_graph, devices);
  for (int device = 0; device < HIP_MAX_DEVICES; device++) {
    for (bool is_done = !devices[device]; !is_done && now_ns() < wait.deadline_ns && take_lock(wait.deadline_ns);) {
      is_done = synchronize(device);
      pthread_mutex_unlock(&lock);
      if (!is_done) sleep_us(200);
    }
  }
}

void hip_flush_whole_device(int device) {
  if (device >= 0 && device < HIP_MAX_DEVICES) has_uncounted_work[hip - hip_copies][device] = true;
}
