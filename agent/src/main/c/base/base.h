/* What every file of the probe needs. The build includes it first. */
#pragma once

#define _GNU_SOURCE

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Called from Java. */
#define EXPORTED __attribute__((visibility("default")))

/* What runs for every call is compiled as one function, out of all that it calls but the functions marked below. The
 * runtime leaves little of it in the caches, so its length counts. */
#define EVERY_CALL __attribute__((hot, flatten))
#define SOME_CALLS __attribute__((noinline))
#define FEW_CALLS __attribute__((cold, noinline))

/* The loader finds the probe under this name, although its file is gone. A child process finds nothing. */
#define PROBE_SONAME "libhiptrace.so"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)

/* glibc 2.34 gave these functions new versions. Asking for the old ones keeps the probe loadable on glibc 2.28. */
#if defined(__x86_64__) && !defined(PROBE_TEST)
__asm__(".symver dlopen, dlopen@GLIBC_2.2.5");
__asm__(".symver dlsym, dlsym@GLIBC_2.2.5");
__asm__(".symver dladdr, dladdr@GLIBC_2.2.5");
__asm__(".symver dlerror, dlerror@GLIBC_2.2.5");
__asm__(".symver pthread_attr_getstack, pthread_attr_getstack@GLIBC_2.2.5");
__asm__(".symver pthread_getattr_np, pthread_getattr_np@GLIBC_2.2.5");
__asm__(".symver pthread_create, pthread_create@GLIBC_2.2.5");
__asm__(".symver pthread_detach, pthread_detach@GLIBC_2.2.5");
__asm__(".symver pthread_key_create, pthread_key_create@GLIBC_2.2.5");
__asm__(".symver pthread_mutex_trylock, pthread_mutex_trylock@GLIBC_2.2.5");
__asm__(".symver pthread_setname_np, pthread_setname_np@GLIBC_2.12");
__asm__(".symver pthread_setspecific, pthread_setspecific@GLIBC_2.2.5");
#endif

static inline uint64_t clock_ns(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_nsec;
}

/* The trace's one clock. It is the one that AMD's driver stamps kernels with. */
static inline uint64_t now_ns(void) { return clock_ns(CLOCK_BOOTTIME); }

static inline void sleep_ms(long ms) { nanosleep(&(struct timespec){0, ms * (long)NS_PER_MS}, NULL); }

static inline void sleep_us(long us) { nanosleep(&(struct timespec){0, us * 1000}, NULL); }

/* Tables keep only such hashes, not keys: at their sizes two keys collide less than once in 10^8 runs. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
  return hash ^ (hash >> 29);
}

static inline uint64_t word_at_byte(const char* bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

/* A framework's kernels have names of hundreds of bytes, and each launch hashes one, so four words go side by side. */
static inline uint64_t hash_bytes(uint64_t hash, const char* bytes, size_t length) {
  const char* const end = bytes + length;
  hash = hash_mix(hash, length);
  if (length > 32) {
    uint64_t first = hash, second = hash, third = hash, fourth = hash;
    for (; end - bytes > 32; bytes += 32) {
      first = hash_mix(first, word_at_byte(bytes));
      second = hash_mix(second, word_at_byte(bytes + 8));
      third = hash_mix(third, word_at_byte(bytes + 16));
      fourth = hash_mix(fourth, word_at_byte(bytes + 24));
    }
    hash = hash_mix(hash_mix(hash_mix(hash_mix(0, first), second), third), fourth);
  }
  for (; end - bytes > 8; bytes += 8) hash = hash_mix(hash, word_at_byte(bytes));
  if (length >= 8) return hash_mix(hash, word_at_byte(end - 8));
  uint64_t rest = 0;
  while (bytes < end) rest = rest << 8 | (uint8_t)*bytes++;
  return hash_mix(hash, rest);
}

/* GCC's own asks only to read, unless the build is for a particular CPU. */
static inline void prefetch_to_write(const void* address) {
#ifdef __x86_64__
  __asm__ volatile("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(address, true);
#endif
}

/* For data that is held briefly and hardly ever wanted by two threads. */
typedef atomic_bool SpinLock;

static inline void spin_lock(SpinLock* lock) {
  while (atomic_exchange_explicit(lock, true, memory_order_acquire)) sched_yield();
}

static inline void spin_unlock(SpinLock* lock) { atomic_store_explicit(lock, false, memory_order_release); }
