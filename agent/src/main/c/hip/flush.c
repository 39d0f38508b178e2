/* HIP reports ops in batches, and none at exit. Not even a sync reliably delivers them, but a host function behind
 * them on their stream does. */
#include "hip/flush.h"

#include "hip/api.h"
#include "hip/library.h"
#include "hip/runtime.h"
#include "record/carriers.h"
#include "record/launches.h"

enum { CAPTURE_MODE_RELAXED = 2, MAX_STREAMS = 4096 };

typedef struct {
  uint64_t device, stream;
} Stream;

typedef struct {
  size_t count;
  Stream streams[MAX_STREAMS];
} Streams;

/* Keeps a capture from beginning between the check and the host function, which it would swallow. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int open_captures;

static void do_nothing(void* unused) { (void)unused; }

static void flush_stream(uint64_t stream) {
  if (!hip.is_capturing || !hip.launch_host_function) return;
  int capturing = 0;
  if (stream && (hip.stream_device(stream) < 0 || hip.is_capturing(stream, &capturing) != 0 || capturing)) return;
  if (!stream && open_captures > 0 && hip_release.default_stream_ends_captures) return;
  hip.launch_host_function(stream, do_nothing, NULL);
}

static void collect(uint64_t key, uint64_t device, uint64_t stream, void* context) {
  Streams* found = context;
  if (key & LAUNCH_KEY_OF_OTHER_RUNTIME || !device) return;
  for (size_t i = 0; i < found->count; i++) {
    if (found->streams[i].device == device && found->streams[i].stream == stream) return;
  }
  if (found->count < MAX_STREAMS) found->streams[found->count++] = (Stream){device, stream};
}

void hip_flush(void) {
  if (!launches_awaited() || !hip_is_hooked() || !hip.set_device || !hip.exchange_capture_mode) return;
  Streams found = {0};
  launches_visit_awaited(collect, &found);
  hip.exchange_capture_mode(&(int){CAPTURE_MODE_RELAXED});
  for (size_t i = 0; i < found.count; i++) {
    const uint64_t stream = found.streams[i].stream;
    hip.set_device((int)found.streams[i].device - 1);
    pthread_mutex_lock(&lock);
    flush_stream(stream > HIP_STREAM_PER_THREAD ? stream : 0);
    pthread_mutex_unlock(&lock);
  }
  /* Another thread's own default stream has no handle here. */
  for (size_t i = 0; i < found.count && open_captures <= 0; i++) {
    if (found.streams[i].stream != HIP_STREAM_PER_THREAD) continue;
    hip.set_device((int)found.streams[i].device - 1);
    hip.synchronize_device();
  }
}

FEW_CALLS void hip_capture_begins(uint64_t stream) {
  const bool outer = own_call_begin();
  pthread_mutex_lock(&lock);
  if (stream >= HIP_STREAM_PER_THREAD && launches_awaited()) flush_stream(stream);
  open_captures++;
  pthread_mutex_unlock(&lock);
  own_call_end(outer);
}

void hip_capture_ended(void) { open_captures--; }
