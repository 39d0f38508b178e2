/* Which addresses are device memory or pinned host memory, as seen in allocation calls. Asking the runtime instead
 * would change the application's last error. Any thread may call. */
#pragma once

typedef enum { MEMORY_PAGEABLE, MEMORY_PINNED, MEMORY_DEVICE } MemoryKind;

void memory_add(uint64_t address, uint64_t size, MemoryKind kind);
void memory_remove(uint64_t address);
MemoryKind memory_kind(uint64_t address);

/* False if allocations may have been missed, so that "pageable" only means "not seen". */
bool memory_map_is_complete(void);
