#include "libraries.h"

#include <link.h>

enum { MAX_MATCHES = 8 };

typedef struct {
  const char* symbol;
  char** paths;
  size_t count;
} Search;

/* Pairs of library and symbol known not to match, so that each string table is read once. */
static _Atomic uint64_t misses[1 << 13];

static int read_load_count(struct dl_phdr_info* library, size_t size, void* count) {
  *(uint64_t*)count = library->dlpi_adds;
  return 1;
}

uint64_t libraries_loaded(void) {
  uint64_t count = 0;
  dl_iterate_phdr(read_load_count, &count);
  return count;
}

static bool names_symbol(const struct dl_phdr_info* library, const char* symbol) {
  uintptr_t strings = 0;
  size_t size = 0;
  for (int i = 0; i < library->dlpi_phnum; i++) {
    if (library->dlpi_phdr[i].p_type != PT_DYNAMIC) continue;
    for (const ElfW(Dyn)* entry = (void*)(library->dlpi_addr + library->dlpi_phdr[i].p_vaddr); entry->d_tag; entry++) {
      if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
      if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
    }
  }
  /* The loader adds the base address itself, except where the section is read-only, as in the vDSO. */
  if (strings && strings < library->dlpi_addr) strings += library->dlpi_addr;
  return strings && memmem((const void*)strings, size, symbol, strlen(symbol) + 1);
}

static int visit(struct dl_phdr_info* library, size_t size, void* context) {
  Search* search = context;
  const uint64_t seed = hash_mix(hash_mix(library->dlpi_addr, 0), (uint64_t)search->symbol);
  const uint64_t key = hash_bytes(seed, library->dlpi_name, strlen(library->dlpi_name));
  _Atomic uint64_t* miss = &misses[key % COUNT_OF(misses)];
  if (*miss == key) return 0;
  if (!names_symbol(library, search->symbol)) {
    *miss = key;
  } else if ((search->paths[search->count] = strdup(library->dlpi_name))) {
    search->count++;
  }
  return search->count == MAX_MATCHES;
}

char** libraries_naming(const char* symbol) {
  Search search = {symbol, calloc(MAX_MATCHES + 1, sizeof(char*)), 0};
  if (search.paths) dl_iterate_phdr(visit, &search);
  return search.paths;
}
