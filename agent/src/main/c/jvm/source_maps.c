#include "jvm/source_maps.h"

#include <search.h>

typedef struct {
  uint64_t key;
  char lines[];
} SourceMap;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void* maps;

static int compare(const void* left, const void* right) {
  const SourceMap *a = left, *b = right;
  return (a->key > b->key) - (a->key < b->key);
}

void source_maps_add(const char* class_name, const char* lines) {
  SourceMap* map = malloc(sizeof *map + strlen(lines) + 1);
  if (!map) return;
  map->key = hash_bytes(0, class_name, strlen(class_name));
  strcpy(map->lines, lines);
  pthread_mutex_lock(&lock);
  SourceMap** slot = tsearch(map, &maps, compare);
  SourceMap* unused = !slot ? map : *slot == map ? NULL : *slot;
  if (slot) *slot = map;
  pthread_mutex_unlock(&lock);
  free(unused);
}

/* Reads the number that follows a mark, if the mark is next. */
static unsigned long after(char mark, char** text, unsigned long otherwise) {
  return **text == mark ? strtoul(*text + 1, text, 10) : otherwise;
}

static uint32_t call_site_in(char* rest, uint32_t line) {
  while (*rest) {
    const unsigned long source = strtoul(rest, &rest, 10);
    after('#', &rest, 0);
    const unsigned long repeat = after(',', &rest, 1), first = after(':', &rest, UINT32_MAX);
    if (line >= first && line - first < repeat * after(',', &rest, 1)) return (uint32_t)source;
    rest += strcspn(rest, "\n");
    rest += *rest != 0;
  }
  return line;
}

uint32_t source_maps_call_site(const char* class_signature, uint32_t line) {
  const SourceMap wanted = {.key = hash_bytes(0, class_signature + 1, strlen(class_signature) - 2)};
  pthread_mutex_lock(&lock);
  SourceMap** found = tfind(&wanted, &maps, compare);
  const uint32_t call_site = found ? call_site_in((*found)->lines, line) : line;
  pthread_mutex_unlock(&lock);
  return call_site;
}
