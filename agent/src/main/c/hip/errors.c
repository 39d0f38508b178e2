#include "hip/errors.h"

#include <dlfcn.h>

#include "hip/library.h"
#include "record/carriers.h"

/* No error has this number. */
enum { MARK = -0x48495054 };

/* The ELF ABI's function for a thread's block of a library's variables. The probe does not link to the loader. */
typedef struct {
  size_t module, offset;
} StorageIndex;

static void* (*storage_address)(StorageIndex* index);

static int* word_at(size_t offset) { return storage_address(&(StorageIndex){hip->storage.module, offset}); }

/* Two calls fail in different ways. The errors are the words that follow both. */
static void locate(int* words, const int* before, int* between, size_t count) {
  const int first = hip->version(NULL);
  memcpy(between, words, count * sizeof *words);
  char name[8];
  const int second = hip->devices.name(name, sizeof name, -1);
  size_t found[2], found_count = 0;
  for (size_t i = 0; i < count && first && second; i++) {
    if (between[i] != first || words[i] != second) continue;
    if (found_count < COUNT_OF(found)) found[found_count] = i;
    found_count++;
    words[i] = before[i];
  }
  if (first == second || !found_count || found_count > COUNT_OF(found)) return;

  const size_t last = found[0], call = found[found_count - 1];
  words[call] = MARK;
  const bool shows_success = hip->version(&(int){0}) == 0 && words[call] == 0;
  words[last] = before[last];
  words[call] = before[call];
  hip->storage.last_error_offset = last * sizeof *words;
  hip->storage.call_error_offset = call * sizeof *words;
  hip->storage.has_errors = shows_success;
}

void hip_errors_find(void) {
  const size_t count = hip->storage.bytes / sizeof(int);
  int* scratch = count && storage_address && hip->devices.name ? malloc(2 * count * sizeof *scratch) : NULL;
  if (!scratch) return;
  int* words = word_at(0);
  locate(words, memcpy(scratch, words, count * sizeof *words), scratch + count, count);
  free(scratch);
}

/* Looked up ahead of time, since dlsym would clear the application's dlerror. */
__attribute__((constructor)) static void find_loader(void) { storage_address = dlsym(RTLD_DEFAULT, "__tls_get_addr"); }

int* hip_last_error(void) { return hip->storage.has_errors ? word_at(hip->storage.last_error_offset) : NULL; }

int* hip_call_error(void) { return hip->storage.has_errors ? word_at(hip->storage.call_error_offset) : NULL; }

HipOwnCall hip_own_call_begin(void) {
  const bool outer = own_call_begin();
  return hip->storage.has_errors ? (HipOwnCall){outer, *hip_last_error(), *hip_call_error()}
                                 : (HipOwnCall){.outer = outer};
}

void hip_own_call_end(HipOwnCall before) {
  if (hip->storage.has_errors) {
    *hip_last_error() = before.last_error;
    *hip_call_error() = before.call_error;
  }
  own_call_end(before.outer);
}

HipResultWatch hip_watch_result(void) {
  int* place = hip_call_error();
  if (!place) return (HipResultWatch){0};
  const HipResultWatch watch = {place, *place};
  *place = MARK;
  return watch;
}

bool hip_read_result(HipResultWatch* watch, int* result) {
  int* place = watch->place;
  watch->place = NULL;
  if (!place) return false;
  if (*place == MARK) {
    *place = watch->before;
    return false;
  }
  *result = *place;
  return true;
}
