#include "base/stack_libraries.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_KNOWN = 64, MAX_WORDS = 1 << 15, WORDS_OF_RUNNING_THREAD = 1 << 10 };

static const char* const SYSTEM[] = {"/libc.so", "/libm.so",   "/libpthread.so", "/libdl.so",  "/librt.so", "/ld-linux",
                                     "vdso",     "/libstdc++", "/libgcc_s",      "/libjvm.so", "hiptrace",  NULL};
static const char* const RUNTIMES[] = {"/libamdhip64", "/libhsa-runtime", "/libcuda.so", "/libcudart",
                                       "/libcupti",    "roctx",           NULL};

/* The libraries' base addresses. Those past the limit share the last bit. */
static uintptr_t known[MAX_KNOWN];
static size_t known_count;

typedef struct {
  const uint64_t *begin, *end;
  bool is_of_worker;
  LibrarySet libraries;
  bool has_more_than_system;
} Scan;

static bool contains_any(const char* text, const char* const* parts) {
  while (*parts && !strstr(text, *parts)) parts++;
  return *parts != NULL;
}

static LibrarySet bit_of(uintptr_t base, bool adds) {
  size_t index = 0;
  while (index < known_count && known[index] != base) index++;
  if (index == known_count && known_count < MAX_KNOWN) {
    if (!adds) return 0;
    known[known_count++] = base;
  }
  return (LibrarySet)1 << MIN(index, MAX_KNOWN - 1);
}

__attribute__((no_sanitize("address", "thread"))) static bool points_into(const Scan* scan, uintptr_t code,
                                                                          size_t bytes) {
  for (const uint64_t* word = scan->begin; word < scan->end; word++) {
    if (*word - code < bytes) return true;
  }
  return false;
}

static int visit(struct dl_phdr_info* library, size_t size, void* context) {
  Scan* scan = context;
  for (const ElfW(Phdr)* part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
    if (part->p_type != PT_LOAD || !(part->p_flags & PF_X)) continue;
    if (!points_into(scan, library->dlpi_addr + part->p_vaddr, part->p_memsz)) continue;
    const char* file = strrchr(library->dlpi_name, '/') ?: library->dlpi_name;
    if (contains_any(file, SYSTEM)) break;
    scan->has_more_than_system = true;
    if (!contains_any(file, RUNTIMES)) scan->libraries |= bit_of(library->dlpi_addr, scan->is_of_worker);
  }
  return 0;
}

LibrarySet stack_libraries_of_worker(void) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes)) return 0;
  void* lowest;
  size_t bytes;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  const uint64_t *here = __builtin_frame_address(0), *base = (const uint64_t*)((char*)lowest + bytes);
  /* A coroutine runs on a stack of unknown extent. */
  if ((void*)here < lowest || here >= base) return 0;
  Scan scan = {.begin = here, .end = here + MIN(base - here, MAX_WORDS), .is_of_worker = true};
  dl_iterate_phdr(visit, &scan);
  return scan.libraries;
}

LibrarySet stack_libraries_at(const void* code) {
  const uint64_t word = (uint64_t)code;
  Scan scan = {.begin = &word, .end = &word + 1};
  dl_iterate_phdr(visit, &scan);
  return scan.libraries;
}

size_t stack_libraries_known(void) { return known_count; }

/* Returns the thread's stack pointer, or null if it is running or the kernel does not say. */
static const uint64_t* blocked_at(int tid, long* system_call) {
  char path[64], text[256] = "";
  snprintf(path, sizeof path, "/proc/self/task/%d/syscall", tid);
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return NULL;
  void* sp = NULL;
  if (read(file, text, sizeof text - 1) > 0) sscanf(text, "%ld %*x %*x %*x %*x %*x %*x %p", system_call, &sp);
  close(file);
  return sp;
}

NativeFrames stack_libraries_of(int tid, const uint64_t* end, const uint64_t* entry) {
  long system_call = -1;
  const uint64_t* sp = blocked_at(tid, &system_call);
  const bool is_blocked = sp > end && sp < entry;
  const ptrdiff_t words = is_blocked ? MIN(entry - sp, MAX_WORDS) : MIN(entry - end, WORDS_OF_RUNNING_THREAD);
  Scan scan = {.begin = entry - words, .end = entry};
  dl_iterate_phdr(visit, &scan);
  return (NativeFrames){scan.libraries, is_blocked, is_blocked && system_call == SYS_futex, !scan.has_more_than_system};
}
