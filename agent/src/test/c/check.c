#include "check.h"

#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/settings.h"
#include "store/session.h"
#include "store/windows.h"

enum { MAX_TESTS = 128, LIMIT_SECONDS = 60 };

typedef struct {
  const char* name;
  void (*run)(void);
} Test;

char test_folder[4096];

static Test tests[MAX_TESTS];
static size_t test_count;

/* HIP is built without the sanitizer, which therefore cannot see its locks. */
const char* __tsan_default_options(void) { return "halt_on_error=1:ignore_noninstrumented_modules=1"; }

/* HIP's compiler library replaces a thread's signal stack, which the sanitizer would then try to unmap. */
const char* __asan_default_options(void) { return "use_sigaltstack=0"; }

void list_test(const char* name, void (*test)(void)) {
  CHECK(test_count < MAX_TESTS);
  tests[test_count++] = (Test){name, test};
}

void check_equal(uint64_t actual, uint64_t expected, const char* what, const char* file, int line) {
  if (actual == expected) return;
  printf("%s:%d: %s is %" PRIu64 ", not %" PRIu64 "\n", file, line, what, actual, expected);
  _exit(1);
}

void open_trace(size_t buffer_chunks, bool wait_when_full) {
  settings = (Settings){.record_calls = 1,
                        .record_ops = 1,
                        .record_ranges = 1,
                        .wait_when_full = wait_when_full,
                        .buffer_chunks = buffer_chunks};
  CHECK_EQUAL(session_open(test_folder), 0);
  windows_set(0, true);
}

typedef struct {
  pthread_t thread;
  void (*work)(size_t index);
  size_t index;
} Worker;

static void* run_worker(void* context) {
  const Worker* worker = context;
  worker->work(worker->index);
  return NULL;
}

void on_threads(size_t count, void (*work)(size_t index)) {
  Worker workers[count];
  for (size_t i = 0; i < count; i++) {
    workers[i] = (Worker){.work = work, .index = i};
    CHECK_EQUAL(pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]), 0);
  }
  for (size_t i = 0; i < count; i++) pthread_join(workers[i].thread, NULL);
}

static int remove_entry(const char* path, const struct stat* status, int type, struct FTW* place) {
  return remove(path);
}

static bool passes(const Test* test, const char* program) {
  snprintf(test_folder, sizeof test_folder, "%s-XXXXXX", program);
  CHECK(mkdtemp(test_folder));
  const pid_t child = fork();
  if (!child) {
    alarm(LIMIT_SECONDS);
    test->run();
    exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  nftw(test_folder, remove_entry, 8, FTW_DEPTH);
  if (status) printf("FAILED: %s (wait status %d)\n", test->name, status);
  return !status;
}

int main(int argc, char** argv) {
  setvbuf(stdout, NULL, _IONBF, 0);
  size_t run = 0, passed = 0;
  for (size_t i = 0; i < test_count; i++) {
    if (argc > 1 && !strstr(tests[i].name, argv[1])) continue;
    run++;
    passed += passes(&tests[i], argv[0]);
  }
  printf("%s: %zu of %zu tests passed\n", argv[0], passed, run);
  return !run || passed != run;
}
