#include "base/libraries.h"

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

static uint64_t key_of(const struct dl_phdr_info* library, const char* wanted) {
  const uint64_t seed = hash_mix(hash_mix(library->dlpi_addr, 0), (uint64_t)wanted);
  return hash_bytes(seed, library->dlpi_name, strlen(library->dlpi_name));
}

static int visit(struct dl_phdr_info* library, size_t size, void* context) {
  Search* search = context;
  const uint64_t key = key_of(library, search->symbol);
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

static bool holds_text(const struct dl_phdr_info* library, const char* text) {
  for (const ElfW(Phdr)* part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
    const bool is_constant = part->p_type == PT_LOAD && (part->p_flags & (PF_R | PF_W)) == PF_R;
    const void* begin = (const void*)(library->dlpi_addr + part->p_vaddr);
    if (is_constant && memmem(begin, part->p_filesz, text, strlen(text) + 1)) return true;
  }
  return false;
}

static int visit_for_text(struct dl_phdr_info* library, size_t size, void* context) {
  const char *symbol = ((const char**)context)[0], *text = ((const char**)context)[1];
  const uint64_t key = key_of(library, text);
  _Atomic uint64_t* miss = &misses[key % COUNT_OF(misses)];
  if (*miss == key) return 0;
  /* The C library defines the symbol, and is not worth the time. */
  if (names_symbol(library, symbol) && !strstr(library->dlpi_name, "/libc.so") && holds_text(library, text)) return 1;
  *miss = key;
  return 0;
}

bool libraries_hold_text(const char* symbol, const char* text) {
  return dl_iterate_phdr(visit_for_text, (const char*[]){symbol, text});
}
