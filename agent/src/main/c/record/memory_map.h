/* Which addresses are device memory or pinned host memory, as seen in allocation calls. Any thread may call. */
#pragma once

typedef enum {
  MEMORY_UNKNOWN,
  /* On the host, and not known to be either of the next two. */
  MEMORY_HOST,
  MEMORY_PAGEABLE,
  MEMORY_PINNED,
  MEMORY_MANAGED,
  MEMORY_DEVICE,
} MemoryKind;

typedef struct {
  MemoryKind kind;
  /* Whose it is, as a record has it: the ordinal plus one, or zero. */
  uint16_t device;
} Memory;

/* Asks a runtime's driver about an address, in a way that the application cannot notice. */
typedef Memory MemoryQuery(uint64_t address);

void memory_add(uint64_t address, uint64_t size, Memory memory);
void memory_remove(uint64_t address);
Memory memory_at(uint64_t address);

/* False if allocations may have been missed. */
bool memory_map_is_complete(void);
