/* The probe's tests. Each runs in a process of its own, with a fresh trace folder and no JVM. */
#pragma once

#define TEST(name)                                                                       \
  static void name(void);                                                                \
  __attribute__((constructor)) static void list_##name(void) { list_test(#name, name); } \
  static void name(void)

#define CHECK(condition) check_equal(!!(condition), true, #condition, __FILE__, __LINE__)
#define CHECK_EQUAL(actual, expected) check_equal((uint64_t)(actual), (uint64_t)(expected), #actual, __FILE__, __LINE__)

void list_test(const char* name, void (*test)(void));
void check_equal(uint64_t actual, uint64_t expected, const char* what, const char* file, int line);

/* The running test's own. */
extern char test_folder[];

/* Opens a trace that records everything, and turns tracing on. */
void open_trace(size_t buffer_chunks, bool wait_when_full);

/* Runs `work` on that many threads at once, each with its index, and waits for them. */
void on_threads(size_t count, void (*work)(size_t index));

/* The next of a series that its seed fixes. */
static inline uint64_t next_random(uint64_t* state) { return hash_mix(hash_mix(*state += 0x9e3779b97f4a7c15u, 1), 2); }
