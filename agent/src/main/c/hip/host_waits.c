#include "hip/host_waits.h"

#include "hip/api.h"
#include "hip/library.h"
#include "record/streams.h"

enum { MAX_WAITS = 1024 };

typedef struct {
  const HipLibrary* copy;
  int device;
  uint64_t stream;
} HostWait;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static HostWait waits[MAX_WAITS];
static size_t count;

void hip_host_wait_add(uint64_t stream) {
  /* Another thread could not ask about it. */
  if (stream == STREAM_PER_THREAD) return;
  if (stream == STREAM_LEGACY) stream = 0;
  const int device = hip->stream_device(stream);
  pthread_mutex_lock(&lock);
  size_t i = 0;
  while (i < count && (waits[i].copy != hip || waits[i].device != device || waits[i].stream != stream)) i++;
  if (i == count && count < MAX_WAITS && device >= 0) waits[count++] = (HostWait){hip, device, stream};
  pthread_mutex_unlock(&lock);
}

void hip_host_wait_remove(uint64_t stream) {
  pthread_mutex_lock(&lock);
  for (size_t i = count; stream && i-- > 0;) {
    if (waits[i].stream == stream) waits[i] = waits[--count];
  }
  pthread_mutex_unlock(&lock);
}

static bool is_busy(uint64_t stream) {
  int capturing;
  if (stream && (hip->stream_device(stream) < 0 || hip->is_capturing(stream, &capturing) != 0 || capturing))
    return false;
  const uint64_t handle = !stream && hip->release.queries_default_stream_alone ? STREAM_LEGACY : stream;
  return hip->query_stream(handle) == HIP_ERROR_NOT_READY;
}

bool hip_host_waits_remain(int device) {
  bool remain = false;
  pthread_mutex_lock(&lock);
  for (size_t i = count; !remain && i-- > 0;) {
    if (waits[i].copy != hip || waits[i].device != device) continue;
    remain = is_busy(waits[i].stream);
    if (!remain) waits[i] = waits[--count];
  }
  pthread_mutex_unlock(&lock);
  return remain;
}
