#include "record/memory_map.h"

#include <search.h>

#include "store/format.h"
#include "store/status.h"

enum { MAX_REGIONS = 1 << 18 };

typedef struct {
  uint64_t begin;
  uint64_t end;
  Memory memory;
} Region;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void* regions;
static size_t region_count;
static atomic_bool overflowed;

/* Regions that overlap compare as equal. */
static int compare(const void* left, const void* right) {
  const Region *a = left, *b = right;
  return a->end <= b->begin ? -1 : a->begin >= b->end;
}

static void remove_overlapping(const Region* key) {
  for (Region** found; (found = tfind(key, &regions, compare)); region_count--) {
    Region* region = *found;
    tdelete(region, &regions, compare);
    free(region);
  }
}

void memory_add(uint64_t address, uint64_t size, Memory memory) {
  const Region key = {address, address + size, memory};
  if (!address || key.end <= key.begin) return;
  pthread_mutex_lock(&lock);
  remove_overlapping(&key);
  Region* region = region_count < MAX_REGIONS ? malloc(sizeof *region) : NULL;
  if (region) *region = key;
  if (region && tsearch(region, &regions, compare)) {
    region_count++;
  } else {
    free(region);
    overflowed = true;
    status_left_out(STATUS_LEFT_OUT_ALLOCATIONS);
  }
  pthread_mutex_unlock(&lock);
}

FEW_CALLS void memory_remove(uint64_t address) {
  pthread_mutex_lock(&lock);
  remove_overlapping(&(Region){.begin = address, .end = address + 1});
  pthread_mutex_unlock(&lock);
}

Memory memory_at(uint64_t address) {
  pthread_mutex_lock(&lock);
  Region** found = tfind(&(Region){.begin = address, .end = address + 1}, &regions, compare);
  const Memory memory = found ? (*found)->memory : (Memory){0};
  pthread_mutex_unlock(&lock);
  return memory;
}

bool memory_map_is_complete(void) { return !overflowed && !status_get(STATUS_GAP_BEFORE_HOOK); }
