#include "read_back.h"

#include <stdio.h>

#include "check.h"
#include "store/format.h"
#include "store/rings.h"

enum { MAX_COLLECTED = 4096 };

typedef struct {
  uint32_t bytes, records;
  uint64_t previous[LAYOUT_DELTA_SLOTS][LAYOUT_MAX_FIELDS];
  struct {
    uint32_t at, bytes;
  } contexts[LAYOUT_CONTEXT_SLOTS + 1];
  uint64_t slot;
} Position;

Record collected[MAX_COLLECTED];

static Position* positions[LAYOUT_MAX_CHUNKS];
static size_t collected_count;
static pthread_t drain_thread;
static void (*drain_sink)(const Record* record);
static atomic_bool stopping;

static uint64_t varint(const Chunk* chunk, Position* at) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const uint8_t byte = chunk->records[at->bytes++];
    value |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
}

static Record decode(const Chunk* chunk, Position* at) {
  const uint64_t head = varint(chunk, at), changed = varint(chunk, at);
  if (head / 2 == LAYOUT_CONTEXT_KIND) {
    CHECK((at->slot = changed) <= LAYOUT_CONTEXT_SLOTS);
    if (head & 1) {
      at->contexts[at->slot].bytes = (uint32_t)varint(chunk, at);
      at->contexts[at->slot].at = at->bytes;
      at->bytes += at->contexts[at->slot].bytes;
    }
    return decode(chunk, at);
  }
  Record record = {.kind = (uint32_t)(head / 2), .context_bytes = at->contexts[at->slot].bytes};
  if (at->slot) record.context = chunk->records + at->contexts[at->slot].at;
  const uint32_t first = LAYOUT_FIRST_API_KIND;
  uint64_t* fields =
      at->previous[record.kind < first ? record.kind : first + record.kind % (LAYOUT_DELTA_SLOTS - first)];
  for (int i = 0; i < LAYOUT_MAX_FIELDS; i++) {
    const uint64_t zigzag = changed >> i & 1 ? varint(chunk, at) : 0;
    record.fields[i] = fields[i] += zigzag >> 1 ^ -(zigzag & 1);
  }
  if (head & 1) {
    record.text_bytes = varint(chunk, at);
    record.text = chunk->records + at->bytes;
    at->bytes += (uint32_t)record.text_bytes;
  }
  at->records++;
  return record;
}

static void drain_chunk(size_t index, void (*sink)(const Record* record)) {
  Chunk* chunk = &rings_chunks()[index];
  Position* at = positions[index] = positions[index] ? positions[index] : calloc(1, sizeof *at);
  const bool sealed = chunk->words[CHUNK_SEALED];
  const uint64_t progress = chunk->words[CHUNK_PROGRESS];
  CHECK((uint32_t)progress <= sizeof chunk->records);
  while (at->bytes < (uint32_t)progress) {
    const Record record = decode(chunk, at);
    sink(&record);
  }
  CHECK_EQUAL((uint64_t)at->records << 32 | at->bytes, progress);
  if (!sealed) return;
  *at = (Position){0};
  rings_release(index);
}

static int compare(const void* a, const void* b) { return *(uint64_t*)a < *(uint64_t*)b ? -1 : 1; }

void drain_pass(void (*sink)(const Record* record)) {
  static uint64_t in_use[LAYOUT_MAX_CHUNKS], newest;
  size_t count = 0;
  for (size_t i = 0; i < rings_extent(); i++) {
    const uint64_t sequence = rings_chunks()[i].words[CHUNK_SEQUENCE];
    if (sequence) in_use[count++] = sequence * LAYOUT_MAX_CHUNKS + i;
  }
  qsort(in_use, count, sizeof *in_use, compare);
  for (size_t i = 0; i < count && in_use[i] / LAYOUT_MAX_CHUNKS <= newest + 1; i++) {
    newest += in_use[i] / LAYOUT_MAX_CHUNKS > newest;
    drain_chunk(in_use[i] % LAYOUT_MAX_CHUNKS, sink);
  }
}

static void* drain(void* unused) {
  for (; !stopping; sleep_ms(1)) drain_pass(drain_sink);
  return unused;
}

void drain_start(void (*sink)(const Record* record)) {
  drain_sink = sink;
  CHECK_EQUAL(pthread_create(&drain_thread, NULL, drain, NULL), 0);
}

void drain_stop(void) {
  stopping = true;
  pthread_join(drain_thread, NULL);
  drain_pass(drain_sink);
}

static void keep(const Record* record) {
  CHECK(collected_count < MAX_COLLECTED);
  collected[collected_count++] = *record;
}

size_t collect(void) {
  collected_count = 0;
  drain_pass(keep);
  return collected_count;
}

static struct {
  uint32_t checksum;
  uint16_t length, kind;
  uint32_t first, second;
  char text[LAYOUT_MAX_TEXT_BYTES + 1];
} entry;

static uint32_t read_definitions(uint64_t last_id) {
  const size_t header_bytes = offsetof(typeof(entry), text);
  char path[8192];
  snprintf(path, sizeof path, "%s/definitions", test_folder);
  FILE* file = fopen(path, "r");
  uint32_t id = 0;
  for (size_t got; id < last_id && (got = fread(&entry, 1, header_bytes, file)); id++) {
    CHECK_EQUAL(got, header_bytes);
    CHECK(entry.length <= LAYOUT_MAX_TEXT_BYTES);
    CHECK_EQUAL(fread(entry.text, 1, entry.length, file), entry.length);
    entry.text[entry.length] = 0;
    uint32_t hash = 0x811c9dc5;
    for (size_t i = 4; i < header_bytes + entry.length; i++) hash = (hash ^ ((uint8_t*)&entry)[i]) * 0x01000193;
    CHECK_EQUAL(entry.checksum, hash);
  }
  fclose(file);
  return id;
}

const char* defined_text(uint64_t id) {
  CHECK(id);
  CHECK_EQUAL(read_definitions(id), id);
  return entry.text;
}

uint32_t count_definitions(void) { return read_definitions(UINT32_MAX); }
