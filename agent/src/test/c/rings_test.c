#include "store/rings.h"

#include <signal.h>
#include <sys/resource.h>

#include "base/settings.h"
#include "check.h"
#include "read_back.h"
#include "store/format.h"
#include "store/state.h"
#include "store/status.h"

enum { WRITERS = 6, RECORDS_EACH = 8000, WRITER = 0, SERIAL = 1 };

typedef struct {
  Record record;
  unsigned field_count;
  char text[LAYOUT_MAX_TEXT_BYTES + 1];
} Sample;

static uint64_t seed;
static uint64_t received, next_serial[WRITERS];

/* The same record for the same writer and serial, with numbers of every width and texts of any length. */
static void make_sample(Sample* sample, uint64_t writer, uint64_t serial) {
  uint64_t state = hash_mix(hash_mix(seed, writer), serial);
  Record* record = &sample->record;
  *record = (Record){.kind = (uint32_t)(next_random(&state) % 100), .fields = {[WRITER] = writer, [SERIAL] = serial}};
  record->kind += record->kind == LAYOUT_CONTEXT_KIND;
  sample->field_count = 2 + (unsigned)(next_random(&state) % (LAYOUT_MAX_FIELDS - 1));
  for (unsigned i = 2; i < sample->field_count; i++) {
    const uint64_t bits = next_random(&state);
    record->fields[i] = bits % 3 ? next_random(&state) >> (bits >> 8) % 64 : 0;
  }
  if (next_random(&state) % 16) return;
  record->text = (const uint8_t*)sample->text;
  record->text_bytes = LAYOUT_MAX_TEXT_BYTES >> next_random(&state) % 15;
  memset(sample->text, 'a' + (int)(serial % 26), record->text_bytes);
  sample->text[record->text_bytes] = 0;
}

static void write_samples(size_t writer) {
  Ring ring = {0};
  Sample sample;
  for (uint64_t serial = 0; serial < RECORDS_EACH; serial++) {
    make_sample(&sample, writer, serial);
    if (settings.wait_when_full) ring_await_room(&ring);
    ring_write(&ring, sample.record.kind, sample.record.fields, sample.field_count, (const char*)sample.record.text);
  }
}

static void compare_with_sample(const Record* record) {
  const uint64_t writer = record->fields[WRITER], serial = record->fields[SERIAL];
  CHECK(writer < WRITERS && serial >= next_serial[writer]);
  next_serial[writer] = serial + 1;
  received++;
  Sample sample;
  make_sample(&sample, writer, serial);
  CHECK_EQUAL(record->kind, sample.record.kind);
  CHECK(memcmp(record->fields, sample.record.fields, sample.field_count * sizeof(uint64_t)) == 0);
  CHECK_EQUAL(record->text != NULL, sample.record.text != NULL);
  CHECK_EQUAL(record->text_bytes, sample.record.text_bytes);
  CHECK(!record->text || memcmp(record->text, sample.text, record->text_bytes) == 0);
}

static void race_the_drain(uint64_t chosen_seed, size_t buffer_chunks, bool wait) {
  seed = chosen_seed;
  open_trace(buffer_chunks, wait);
  drain_start(compare_with_sample);
  on_threads(WRITERS, write_samples);
  drain_stop();
  CHECK_EQUAL(received + status_get(STATUS_LOST_BUFFER_FULL), WRITERS * RECORDS_EACH);
  CHECK(rings_extent() <= buffer_chunks + WRITERS);
}

TEST(rings_that_wait_deliver_every_record_in_order) {
  race_the_drain(1, 4, true);
  CHECK_EQUAL(received, WRITERS * RECORDS_EACH);
}

TEST(rings_that_drop_deliver_or_count_every_record) { race_the_drain(2, 1, false); }

TEST(rings_with_room_to_spare_drop_nothing) {
  race_the_drain(3, 1024, false);
  CHECK_EQUAL(received, WRITERS * RECORDS_EACH);
}

TEST(rings_that_nobody_drains_count_what_they_drop) {
  open_trace(4, false);
  on_threads(WRITERS, write_samples);
  drain_pass(compare_with_sample);
  CHECK(received > 0 && received < WRITERS * RECORDS_EACH);
  CHECK_EQUAL(received + status_get(STATUS_LOST_BUFFER_FULL), WRITERS * RECORDS_EACH);
}

TEST(rings_stop_waiting_for_a_drain_that_never_comes) {
  open_trace(4, true);
  on_threads(WRITERS, write_samples);
  drain_pass(compare_with_sample);
  CHECK(received < WRITERS * RECORDS_EACH);
  CHECK_EQUAL(received + status_get(STATUS_LOST_BUFFER_FULL), WRITERS * RECORDS_EACH);
}

TEST(idle_rings_do_not_use_up_the_buffer) {
  static Ring rings[100];
  open_trace(2, false);
  for (size_t i = 0; i < COUNT_OF(rings); i++) ring_write(&rings[i], RECORD_MARK, (uint64_t[]){i}, 1, NULL);
  CHECK_EQUAL(collect(), COUNT_OF(rings));
  CHECK_EQUAL(status_get(STATUS_CHUNKS), COUNT_OF(rings));
}

TEST(a_ring_keeps_the_call_in_flight_through_new_chunks_and_a_full_buffer) {
  static Ring ring;
  uint64_t fields[LAYOUT_MAX_FIELDS] = {[FIELD_THREAD_ID] = 7};
  open_trace(2, false);
  ring_enter_call(&ring, 42, fields);
  while (!status_get(STATUS_LOST_BUFFER_FULL)) ring_write(&ring, RECORD_MARK, fields, 1, NULL);
  CHECK_EQUAL(rings_extent(), 3);
  for (size_t i = 0; i < 3; i++) CHECK_EQUAL(rings_chunks()[i].words[CHUNK_CALL_SIGNATURE], i == 2 ? 42 : 0);
  CHECK_EQUAL(ring.chunk->words[CHUNK_CALL_THREAD_ID], 7);
}

TEST(a_rings_file_that_cannot_grow_ends_tracing) {
  open_trace(16, true);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){2 * LAYOUT_CHUNK_BYTES, 2 * LAYOUT_CHUNK_BYTES});
  write_samples(0);
  CHECK(!trace_is_open() && tracing == TRACING_OFF && status_get(STATUS_GAP_CUT_SHORT));
  CHECK(strstr(defined_text(1), "File too large"));
  drain_pass(compare_with_sample);
  CHECK(received > 0);
}
