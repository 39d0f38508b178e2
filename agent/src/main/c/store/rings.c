#include "store/rings.h"

#include <errno.h>
#include <sys/mman.h>

#include "store/disk.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/state.h"
#include "store/status.h"

/* A record has three varints besides its fields, and so has the change of context before it. */
enum { MAX_VARINT_BYTES = 10, MAX_RECORD_BYTES = (LAYOUT_MAX_FIELDS + 6) * MAX_VARINT_BYTES };

/* A drain that frees nothing for this long may itself be waiting for us, through a GC that JNI holds up. */
static const uint64_t MAX_WAIT_NS = 10 * NS_PER_S;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int output;
static Chunk* chunks;
static atomic_size_t extent;
static uint16_t free_indexes[LAYOUT_MAX_CHUNKS];
static size_t free_count;
static uint64_t last_sequence;
static _Atomic uint64_t waiting_since_ns;

/* Full chunks that the drain has yet to give back. A ring's open chunk is not counted, or else idle threads would
 * come to hold the whole buffer. */
static atomic_size_t backlog;
static size_t max_backlog;

int rings_open(int file, size_t buffer_chunks) {
  void* mapping = mmap(NULL, LAYOUT_MAX_CHUNKS * sizeof(Chunk), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapping == MAP_FAILED) return errno;
  output = file;
  chunks = mapping;
  max_backlog = buffer_chunks;
  return 0;
}

Chunk* rings_chunks(void) { return chunks; }

size_t rings_extent(void) { return extent; }

void rings_release(size_t index) {
  chunks[index].words[CHUNK_SEQUENCE] = 0;
  pthread_mutex_lock(&lock);
  free_indexes[free_count++] = (uint16_t)index;
  backlog--;
  pthread_mutex_unlock(&lock);
  waiting_since_ns = 0;
}

/* With the lock held. Returns null if there is none. */
static Chunk* take_chunk(int* error) {
  if (free_count) return &chunks[free_indexes[--free_count]];
  if (extent == LAYOUT_MAX_CHUNKS || !trace_is_open()) return NULL;
  if ((*error = take_blocks(output, extent * sizeof(Chunk), sizeof(Chunk)))) return NULL;
  status_add(STATUS_CHUNKS, 1);
  return &chunks[extent++];
}

/* With the lock held. The drain relies on the old chunk being sealed before the new one has a number. */
static void succeed(Chunk* old, Chunk* fresh) {
  fresh->words[CHUNK_PROGRESS] = 0;
  fresh->words[CHUNK_SEALED] = 0;
  if (old) {
    for (size_t i = CHUNK_CALL_SIGNATURE; i < COUNT_OF(old->words); i++) {
      fresh->words[i] = atomic_exchange(&old->words[i], 0);
    }
    backlog++;
    old->words[CHUNK_SEALED] = 1;
  }
  fresh->words[CHUNK_SEQUENCE] = ++last_sequence;
}

static bool fits(const Ring* ring, size_t text_bytes) {
  return ring->chunk && ring->used_bytes + MAX_RECORD_BYTES + text_bytes <= sizeof ring->chunk->records;
}

bool ring_has_room(const Ring* ring) { return fits(ring, LAYOUT_MAX_TEXT_BYTES + MAX_CONTEXT_BYTES); }

/* A ring that gets no new chunk keeps its full one, and with it the note of the call that its owner is in. */
FEW_CALLS static bool renew(Ring* ring, size_t backlog_limit) {
  if (ring->chunk && backlog >= backlog_limit) return false;
  int error = 0;
  pthread_mutex_lock(&lock);
  Chunk* fresh = !ring->chunk || backlog < backlog_limit ? take_chunk(&error) : NULL;
  if (fresh) succeed(ring->chunk, fresh);
  pthread_mutex_unlock(&lock);
  if (error) fail(trace_write_failure(error, (char[MAX_REASON_BYTES]){0}));
  if (!fresh) return false;
  ring->chunk = fresh;
  ring->used_bytes = 0;
  ring->record_count = 0;
  memset(ring->previous, 0, sizeof ring->previous);
  ring->context = 0;
  memset(ring->stated, 0, sizeof ring->stated);
  return true;
}

FEW_CALLS static void await_chunk(Ring* ring) {
  /* A quarter is left for the runtimes' threads, which must not wait. */
  while (trace_is_open() && !renew(ring, max_backlog - max_backlog / 4)) {
    uint64_t since_ns = 0;
    atomic_compare_exchange_strong(&waiting_since_ns, &since_ns, now_ns());
    if (since_ns && now_ns() - since_ns > MAX_WAIT_NS) return;
    sleep_ms(1);
  }
  /* A release may have come just before this thread began to count. */
  if (backlog < max_backlog - max_backlog / 4) waiting_since_ns = 0;
}

void ring_await_room(Ring* ring) {
  if (!ring_has_room(ring)) await_chunk(ring);
}

bool ring_find_spare_room(Ring* ring) { return ring_has_room(ring) || renew(ring, max_backlog - max_backlog / 4); }

static uint8_t* put_varint(uint8_t* out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = (uint8_t)(value | 0x80);
  *out++ = (uint8_t)value;
  return out;
}

static uint32_t delta_slot(uint32_t kind) {
  const uint32_t first = LAYOUT_FIRST_API_KIND;
  return kind < first ? kind : first + kind % (LAYOUT_DELTA_SLOTS - first);
}

/* A bit for each field. They have just been stored one by one, which a vector load would have to wait for. */
static uint32_t changed_fields(const uint64_t* fields, const uint64_t* previous, unsigned count) {
  const unsigned common = count >= FIELD_CALL_ARGUMENTS ? FIELD_CALL_ARGUMENTS : 0;
  uint32_t changed = 0;
  while (count-- > common) changed = changed * 2 + (fields[count] != previous[count]);
  if (!common) return changed;
#pragma GCC unroll 16
  for (unsigned i = FIELD_CALL_ARGUMENTS; i--;) changed = changed * 2 + (fields[i] != previous[i]);
  return changed;
}

void ring_prefetch(const Ring* ring, uint32_t kind) {
  const uint64_t* previous = ring->previous[delta_slot(kind)];
  for (unsigned i = 0; i <= 16; i += 8) __builtin_prefetch(&previous[i]);
  __builtin_prefetch(ring->chunk);
}

SOME_CALLS static uint8_t* put_context(Ring* ring, const Context* context, uint8_t* out) {
  ring->context = context_hash(context);
  const size_t slot = (ring->context >> 32) % LAYOUT_CONTEXT_SLOTS;
  const bool is_new = context && ring->stated[slot] != context->hash;
  out = put_varint(put_varint(out, LAYOUT_CONTEXT_KIND * 2 + is_new), context ? slot + 1 : 0);
  if (!is_new) return out;
  ring->stated[slot] = context->hash;
  return mempcpy(put_varint(out, context->bytes), context->text, context->bytes);
}

void ring_write(Ring* ring, uint32_t kind, const uint64_t* fields, unsigned count, const char* text) {
  ring_write_in(ring, NULL, kind, fields, count, text);
}

void ring_write_in(Ring* ring, const Context* context, uint32_t kind, const uint64_t* fields, unsigned count,
                   const char* text) {
  const size_t text_bytes = text ? strnlen(text, LAYOUT_MAX_TEXT_BYTES) : 0;
  if (!fits(ring, text_bytes + (context ? context->bytes : 0)) && !renew(ring, max_backlog)) {
    /* After a failure the trace says that it was cut short, and the buffer is not to blame. */
    if (trace_is_open()) status_add(STATUS_LOST_BUFFER_FULL, 1);
    return;
  }
  uint64_t* previous = ring->previous[delta_slot(kind)];
  uint32_t changed = changed_fields(fields, previous, count);

  Chunk* chunk = ring->chunk;
  uint8_t* out = chunk->records + ring->used_bytes;
  /* The drain's core had these lines last, and the runtime's next lock would wait for the stores. */
  prefetch_to_write(out + 128);
  if (context_hash(context) != ring->context) out = put_context(ring, context, out);
  out = put_varint(out, (uint64_t)kind * 2 + (text != NULL));
  out = put_varint(out, changed);
  for (; changed; changed &= changed - 1) {
    const int i = __builtin_ctz(changed);
    const uint64_t delta = fields[i] - previous[i];
    previous[i] = fields[i];
    out = put_varint(out, delta << 1 ^ -(delta >> 63));
  }
  if (text) out = mempcpy(put_varint(out, text_bytes), text, text_bytes);
  ring->used_bytes = (uint32_t)(out - chunk->records);
  const uint64_t progress = (uint64_t)++ring->record_count << 32 | ring->used_bytes;
  atomic_store_explicit(&chunk->words[CHUNK_PROGRESS], progress, memory_order_release);
}

static void set_word(Chunk* chunk, ChunkWord word, uint64_t value) {
  atomic_store_explicit(&chunk->words[word], value, memory_order_release);
}

void ring_enter_call(Ring* ring, uint32_t signature, const uint64_t* fields) {
  if (!ring->chunk && !renew(ring, max_backlog)) return;
  Chunk* chunk = ring->chunk;
  set_word(chunk, CHUNK_CALL_BEGIN_NS, fields[FIELD_BEGIN_NS]);
  set_word(chunk, CHUNK_CALL_PATH, fields[FIELD_PATH]);
  set_word(chunk, CHUNK_CALL_THREAD_ID, fields[FIELD_THREAD_ID]);
  set_word(chunk, CHUNK_CALL_THREAD_NAME, fields[FIELD_THREAD_NAME]);
  set_word(chunk, CHUNK_CALL_SIGNATURE, signature);
}

void ring_leave_call(Ring* ring) {
  if (ring->chunk) set_word(ring->chunk, CHUNK_CALL_SIGNATURE, 0);
}
