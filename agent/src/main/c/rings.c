#include "rings.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "session.h"

enum { MAX_VARINT_BYTES = 10, MAX_RECORD_BYTES = (LAYOUT_MAX_FIELDS + 3) * MAX_VARINT_BYTES };

/* A drain that frees nothing for this long may itself be waiting for us, through a GC that JNI holds up. */
static const uint64_t MAX_WAIT_NS = 10 * NS_PER_S;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int output;
static Chunk* chunks;
static size_t capacity;
static atomic_size_t extent;
static uint16_t free_indexes[LAYOUT_MAX_CHUNKS];
static size_t free_count;
static uint64_t last_sequence;
static atomic_size_t available;
static _Atomic uint64_t waiting_since_ns;

int rings_open(int file, size_t chunk_count) {
  void* mapping = mmap(NULL, chunk_count * sizeof(Chunk), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapping == MAP_FAILED) return errno;
  output = file;
  chunks = mapping;
  capacity = chunk_count;
  available = chunk_count;
  return 0;
}

Chunk* rings_chunks(void) { return chunks; }

size_t rings_extent(void) { return extent; }

void rings_release(size_t index) {
  chunks[index].words[CHUNK_SEQUENCE] = 0;
  pthread_mutex_lock(&lock);
  free_indexes[free_count++] = (uint16_t)index;
  available++;
  pthread_mutex_unlock(&lock);
  waiting_since_ns = 0;
}

/* Returns null unless more than `reserve` chunks are left. */
static Chunk* take_chunk(size_t reserve) {
  if (available <= reserve) return NULL;
  Chunk* chunk = NULL;
  bool disk_full = false;
  pthread_mutex_lock(&lock);
  if (available > reserve && free_count) {
    chunk = &chunks[free_indexes[--free_count]];
  } else if (available > reserve && session_is_open()) {
    /* The file grows only as needed, and by real blocks: a store to a hole on a full disk raises SIGBUS. */
    disk_full = posix_fallocate(output, (off_t)(extent * sizeof(Chunk)), sizeof(Chunk)) != 0;
    if (!disk_full) chunk = &chunks[extent++];
  }
  if (chunk) {
    available--;
    chunk->words[CHUNK_PROGRESS] = 0;
    chunk->words[CHUNK_SEALED] = 0;
    chunk->words[CHUNK_SEQUENCE] = ++last_sequence;
  }
  pthread_mutex_unlock(&lock);
  if (disk_full) session_fail("cannot write to the trace folder; its disk may be full");
  return chunk;
}

static bool fits(const Ring* ring, size_t text_bytes) {
  return ring->chunk && ring->used_bytes + MAX_RECORD_BYTES + text_bytes <= sizeof ring->chunk->records;
}

bool ring_has_room(const Ring* ring) { return fits(ring, LAYOUT_MAX_TEXT_BYTES); }

static bool renew(Ring* ring, size_t reserve) {
  uint64_t call[COUNT_OF(ring->chunk->words)] = {0};
  if (ring->chunk) {
    for (size_t i = CHUNK_CALL_SIGNATURE; i < COUNT_OF(call); i++) call[i] = atomic_exchange(&ring->chunk->words[i], 0);
    ring->chunk->words[CHUNK_SEALED] = 1;
  }
  ring->chunk = take_chunk(reserve);
  if (!ring->chunk) return false;
  for (size_t i = COUNT_OF(call) - 1; i >= CHUNK_CALL_SIGNATURE; i--) ring->chunk->words[i] = call[i];
  ring->used_bytes = 0;
  ring->record_count = 0;
  memset(ring->previous, 0, sizeof ring->previous);
  return true;
}

void ring_await_room(Ring* ring) {
  /* A quarter is left for the runtimes' threads, which must not wait. */
  while (!ring_has_room(ring) && session_is_open() && !renew(ring, capacity / 4)) {
    uint64_t since_ns = 0;
    atomic_compare_exchange_strong(&waiting_since_ns, &since_ns, now_ns());
    if (since_ns && now_ns() - since_ns > MAX_WAIT_NS) return;
    sleep_ms(1);
  }
}

static uint8_t* put_varint(uint8_t* out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = (uint8_t)(value | 0x80);
  *out++ = (uint8_t)value;
  return out;
}

static uint32_t delta_slot(uint32_t kind) {
  const uint32_t first = LAYOUT_FIRST_API_KIND;
  return kind < first ? kind : first + kind % (LAYOUT_DELTA_SLOTS - first);
}

void ring_write(Ring* ring, uint32_t kind, const uint64_t* fields, unsigned count, const char* text) {
  const size_t text_bytes = text ? strnlen(text, LAYOUT_MAX_TEXT_BYTES) : 0;
  if (!fits(ring, text_bytes) && !renew(ring, 0)) {
    status_add(STATUS_LOST_BUFFER_FULL, 1);
    return;
  }
  uint64_t* previous = ring->previous[delta_slot(kind)];
  uint32_t changed = 0;
  for (unsigned i = count; i--;) changed = changed * 2 + (fields[i] != previous[i]);

  uint8_t* out = ring->chunk->records + ring->used_bytes;
  out = put_varint(out, (uint64_t)kind * 2 + (text != NULL));
  out = put_varint(out, changed);
  for (; changed; changed &= changed - 1) {
    const int i = __builtin_ctz(changed);
    const uint64_t delta = fields[i] - previous[i];
    out = put_varint(out, delta << 1 ^ -(delta >> 63));
    previous[i] = fields[i];
  }
  if (text) out = mempcpy(put_varint(out, text_bytes), text, text_bytes);
  ring->used_bytes = (uint32_t)(out - ring->chunk->records);
  const uint64_t progress = (uint64_t)++ring->record_count << 32 | ring->used_bytes;
  atomic_store_explicit(&ring->chunk->words[CHUNK_PROGRESS], progress, memory_order_release);
}

static void set_word(Ring* ring, ChunkWord word, uint64_t value) {
  atomic_store_explicit(&ring->chunk->words[word], value, memory_order_release);
}

void ring_enter_call(Ring* ring, uint32_t signature, const uint64_t* fields) {
  if (!ring->chunk && !renew(ring, 0)) return;
  set_word(ring, CHUNK_CALL_BEGIN_NS, fields[FIELD_BEGIN_NS]);
  set_word(ring, CHUNK_CALL_PATH, fields[FIELD_PATH]);
  set_word(ring, CHUNK_CALL_THREAD_ID, fields[FIELD_THREAD_ID]);
  set_word(ring, CHUNK_CALL_THREAD_NAME, fields[FIELD_THREAD_NAME]);
  set_word(ring, CHUNK_CALL_SIGNATURE, signature);
}

void ring_leave_call(Ring* ring) {
  if (ring->chunk) set_word(ring, CHUNK_CALL_SIGNATURE, 0);
}
