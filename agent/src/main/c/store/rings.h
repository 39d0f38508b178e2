/* Records go into chunks of a mapped file, already in their final encoding. The drain gives the chunks back. */
#pragma once

#include "store/contexts.h"
#include "store/format.h"

typedef struct {
  _Atomic uint64_t words[LAYOUT_CHUNK_HEADER_BYTES / sizeof(uint64_t)];
  uint8_t records[LAYOUT_CHUNK_BYTES - LAYOUT_CHUNK_HEADER_BYTES];
} Chunk;

/* One writer at a time. All zeros is an empty ring. */
typedef struct {
  Chunk* chunk;
  uint32_t used_bytes;
  uint32_t record_count;
  /* The hash of the last record's context. */
  uint64_t context;
  uint64_t previous[LAYOUT_DELTA_SLOTS][LAYOUT_MAX_FIELDS];
  /* The hashes of the contexts that the chunk has stated. */
  uint64_t stated[LAYOUT_CONTEXT_SLOTS];
} Ring;

/* `buffer_chunks` full chunks may wait for the drain. Returns zero or an errno. */
int rings_open(int file, size_t buffer_chunks);

Chunk* rings_chunks(void);

/* How many chunks have ever been used. */
size_t rings_extent(void);

void rings_release(size_t index);

/* Whether the next record fits without a new chunk. */
bool ring_has_room(const Ring* ring);

/* Gets room for the next record, waiting for the drain if need be. Only for a thread that holds up no GC. */
void ring_await_room(Ring* ring);

/* Gets room for the next record if the buffer has plenty, for records that give way to the others. Never waits. */
bool ring_find_spare_room(Ring* ring);

/* Starts to fetch what ring_write will need. */
void ring_prefetch(const Ring* ring, uint32_t kind);

/* Writes the first `count` fields, and a text if it is not null; or else counts a lost record. Never waits. */
void ring_write(Ring* ring, uint32_t kind, const uint64_t* fields, unsigned count, const char* text);

/* The same for a record that may have a context. */
void ring_write_in(Ring* ring, const Context* context, uint32_t kind, const uint64_t* fields, unsigned count,
                   const char* text);

/* Notes the call that the owner is in, for a reader to find if the process dies there. */
void ring_enter_call(Ring* ring, uint32_t signature, const uint64_t* fields);
void ring_leave_call(Ring* ring);
