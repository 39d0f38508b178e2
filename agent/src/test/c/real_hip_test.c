/* The sanitized probe under AMD's runtime, on the simulator. */
#include <dlfcn.h>
#include <unistd.h>

#include "check.h"
#include "entry/backends.h"
#include "read_back.h"
#include "record/launches.h"
#include "store/format.h"

enum { THREADS = 4, ROUNDS = 200, BYTES = 4096, CALLS_EACH_ROUND = 5, DEVICE_TO_HOST = 2 };

static void* library;
static uint64_t calls, fills;

/* Integers and pointers are passed alike, and arguments that a function lacks are ignored. */
static void call(const char* name, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e) {
  int (*function)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t) = dlsym(library, name);
  CHECK_EQUAL(function(a, b, c, d, e), 0);
}

static void work(size_t thread) {
  uint64_t stream, buffer;
  uint8_t result[BYTES];
  call("hipStreamCreate", (uint64_t)&stream, 0, 0, 0, 0);
  for (uint64_t round = 0; round < ROUNDS; round++) {
    call("hipMalloc", (uint64_t)&buffer, BYTES, 0, 0, 0);
    call("hipMemsetAsync", buffer, round, BYTES, stream, 0);
    call("hipMemcpyAsync", (uint64_t)result, buffer, BYTES, DEVICE_TO_HOST, stream);
    call("hipStreamSynchronize", stream, 0, 0, 0, 0);
    call("hipFree", buffer, 0, 0, 0, 0);
    CHECK_EQUAL(result[BYTES - 1], round);
  }
}

static void count(const Record* record) {
  calls += record->kind >= LAYOUT_FIRST_API_KIND;
  fills += record->kind == RECORD_OP && record->fields[FIELD_OP_KIND] == OP_FILL;
}

TEST(real_hip_is_traced_from_several_threads) {
  open_trace(16, true);
  CHECK(library = dlopen("libamdhip64.so", RTLD_NOW));
  backends_discover(NULL);
  drain_start(count);
  on_threads(THREADS, work);
  backends_tick();
  backends_flush(30 * NS_PER_S);
  drain_stop();
  CHECK_EQUAL(launches_awaited(), 0);
  CHECK_EQUAL(calls, THREADS * (1 + ROUNDS * CALLS_EACH_ROUND));
  CHECK_EQUAL(fills, THREADS * ROUNDS);
  /* HIP frees little at exit, and its leaks are not ours. */
  _exit(0);
}
