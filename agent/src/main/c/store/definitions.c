#include "store/definitions.h"

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

#include "store/format.h"
#include "store/state.h"
#include "store/status.h"

enum { SLOTS = 1 << 19, HEADER_BYTES = 16, MAX_LABELS = 1 << 16, MAX_LABEL_BYTES = 8 << 20 };

typedef struct {
  _Atomic uint64_t key;
  uint32_t id;
} Slot;

typedef struct {
  uint32_t checksum;
  uint16_t length;
  uint16_t kind;
  uint32_t first;
  uint32_t second;
  char text[LAYOUT_MAX_TEXT_BYTES];
} Entry;

/* What may still be defined. Kinds that can run away have their own, so that one cannot crowd out the others. */
typedef struct {
  uint32_t entries;
  size_t bytes;
  StatusWord left_out;
} Allowance;

static Allowance labels = {MAX_LABELS, MAX_LABEL_BYTES, STATUS_LEFT_OUT_NESTINGS};
static Allowance paths = {1 << 18, 16 << 20, STATUS_LEFT_OUT_PATHS};
static Allowance sampled_paths = {3 << 15, 4 << 20, STATUS_LEFT_OUT_SAMPLE_PATHS};
static Allowance others = {1 << 16, 32 << 20, STATUS_LEFT_OUT_NAMES};
static _Atomic unsigned labels_used;
static Slot slots[SLOTS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int output = -1;
static off_t output_bytes;
static uint32_t last_id;
static Entry entry;

void definitions_open(int file) {
  pthread_mutex_lock(&lock);
  output = file;
  pthread_mutex_unlock(&lock);
}

void definitions_abandon(void) { output = -1; }

static Allowance* allowance_of(DefinitionKind kind) {
  if (kind == DEFINITION_LABEL || kind == DEFINITION_RANGES) return &labels;
  return kind == DEFINITION_FRAME || kind == DEFINITION_PATH ? &paths : &others;
}

static void measure_labels(void) {
  const size_t by_entries = (MAX_LABELS - labels.entries) * 100 / MAX_LABELS;
  const size_t by_bytes = (MAX_LABEL_BYTES - labels.bytes) * 100 / MAX_LABEL_BYTES;
  labels_used = (unsigned)(by_entries > by_bytes ? by_entries : by_bytes);
}

unsigned labels_used_percent(void) { return labels_used; }

static uint64_t key_of(DefinitionKind kind, uint32_t first, uint32_t second, const char* text, size_t length) {
  return hash_bytes(hash_mix(hash_mix(kind + 1, 0), (uint64_t)first << 32 | second), text, length) | 1;
}

/* Returns the key's slot, or the empty one where it belongs. */
static Slot* find(uint64_t key) {
  for (uint64_t index = key >> 32;; index++) {
    Slot* slot = &slots[index % SLOTS];
    const uint64_t found = atomic_load_explicit(&slot->key, memory_order_acquire);
    if (found == key || !found) return slot;
  }
}

/* Returns zero or an errno. */
static int append(DefinitionKind kind, uint32_t first, uint32_t second, const char* text, size_t length) {
  entry.length = (uint16_t)length;
  entry.kind = (uint16_t)kind;
  entry.first = first;
  entry.second = second;
  memcpy(entry.text, text, length);
  const size_t size = HEADER_BYTES + length;
  uint32_t hash = 0x811c9dc5;
  for (size_t i = sizeof entry.checksum; i < size; i++) hash = (hash ^ ((uint8_t*)&entry)[i]) * 0x01000193;
  entry.checksum = hash;
  for (size_t done = 0; done < size;) {
    const ssize_t count = write(output, (char*)&entry + done, size - done);
    if (count < 0 && errno != EINTR) {
      const int error = errno;
      /* Half an entry would look like damage. */
      return ftruncate(output, output_bytes) == 0 ? error : errno;
    }
    if (count > 0) done += (size_t)count;
  }
  output_bytes += (off_t)size;
  return 0;
}

FEW_CALLS static uint32_t add(Allowance* allowance, uint64_t key, DefinitionKind kind, uint32_t first, uint32_t second,
                              const char* text, size_t length) {
  int error = 0;
  pthread_mutex_lock(&lock);
  Slot* slot = find(key);
  if (!slot->key && output >= 0) {
    if (!allowance->entries || allowance->bytes < length) {
      /* A label that has no id travels in its record. */
      if (kind != DEFINITION_LABEL) status_left_out(allowance->left_out);
    } else if (!(error = append(kind, first, second, text, length))) {
      allowance->entries--;
      allowance->bytes -= length;
      if (allowance == &labels) measure_labels();
      slot->id = ++last_id;
      slot->key = key;
      status_set(STATUS_DEFINITIONS, last_id);
    } else {
      output = -1;
    }
  }
  const uint32_t id = slot->key == key ? slot->id : 0;
  pthread_mutex_unlock(&lock);
  if (error) trace_cut_short(trace_write_failure(error, (char[MAX_REASON_BYTES]){0}));
  return id;
}

static uint32_t define_from(Allowance* allowance, DefinitionKind kind, uint32_t first, uint32_t second,
                            const char* text, size_t length) {
  if (length > LAYOUT_MAX_TEXT_BYTES) length = LAYOUT_MAX_TEXT_BYTES;
  const uint64_t key = key_of(kind, first, second, text, length);
  const Slot* slot = find(key);
  return slot->key == key ? slot->id : add(allowance, key, kind, first, second, text, length);
}

uint32_t define(DefinitionKind kind, uint32_t first, uint32_t second, const char* text, size_t length) {
  return define_from(allowance_of(kind), kind, first, second, text, length);
}

uint32_t define_sampled(DefinitionKind kind, uint32_t first, uint32_t second, const char* text, size_t length) {
  return define_from(&sampled_paths, kind, first, second, text, length);
}

uint32_t find_label(const char* text, size_t length) {
  const uint64_t key = key_of(DEFINITION_LABEL, 0, 0, text, length);
  const Slot* slot = find(key);
  return slot->key == key ? slot->id : 0;
}

SOME_CALLS uint32_t define_text(DefinitionKind kind, const char* text) {
  return text && *text ? define(kind, 0, 0, text, strlen(text)) : 0;
}

void define_properties(DefinitionKind kind, ...) {
  char text[LAYOUT_MAX_TEXT_BYTES];
  size_t length = 0;
  va_list parts;
  va_start(parts, kind);
  for (const char* part; (part = va_arg(parts, const char*)) && length + strlen(part) < sizeof text;) {
    length = (size_t)(stpcpy(text + length, part) + 1 - text);
  }
  va_end(parts);
  define(kind, 0, 0, text, length);
}
