#include "jvm/code_cache.h"

#include "jvm/vm_tables.h"

enum { MAX_HEAPS = 8, FREE_SEGMENT = 0xff };

/* The fields of a CodeHeap, which grows at its high end. Its map has a byte for each segment: how far to go back
 * towards the start of the segment's block. */
static struct { ptrdiff_t low, high, map, segment_bits; } heap_fields;

static const void* heaps[MAX_HEAPS];
static size_t heap_count, block_header_bytes;
static ptrdiff_t frame_size_field;
static uint64_t interpreter_begin, interpreter_bytes, entry_return;

static void find_heaps(void) {
  const void* const* only = vm_static_address("CodeCache", "_heap");
  if (only) heaps[heap_count++] = *only;
  const void* const* list = vm_static_address("CodeCache", "_heaps");
  ptrdiff_t length = vm_field_offset("GrowableArrayBase", "_len");
  if (length < 0) length = vm_field_offset("GenericGrowableArray", "_len");
  const ptrdiff_t items = vm_field_offset("GrowableArray<int>", "_data");
  for (int i = 0; list && length >= 0 && items >= 0 && i < VM_FIELD(int, *list, length) && heap_count < MAX_HEAPS;
       i++) {
    heaps[heap_count++] = VM_FIELD(void**, *list, items)[i];
  }
}

static bool find_heap_fields(void) {
  const ptrdiff_t memory = vm_field_offset("CodeHeap", "_memory"), map = vm_field_offset("CodeHeap", "_segmap");
  const ptrdiff_t low = vm_field_offset("VirtualSpace", "_low"), high = vm_field_offset("VirtualSpace", "_high");
  heap_fields.low = memory + low;
  heap_fields.high = memory + high;
  heap_fields.map = map + low;
  heap_fields.segment_bits = vm_field_offset("CodeHeap", "_log2_segment_size");
  return memory >= 0 && map >= 0 && low >= 0 && high >= 0 && heap_fields.segment_bits >= 0;
}

static bool find_interpreter(void) {
  const void* const* stubs = vm_static_address("AbstractInterpreter", "_code");
  const ptrdiff_t begin = vm_field_offset("StubQueue", "_stub_buffer");
  const ptrdiff_t size = vm_field_offset("StubQueue", "_buffer_limit");
  const uint64_t* entry = vm_static_address("StubRoutines", "_call_stub_return_address");
  if (!stubs || !*stubs || begin < 0 || size < 0 || !entry) return false;
  interpreter_begin = VM_FIELD(uint64_t, *stubs, begin);
  interpreter_bytes = (uint64_t)VM_FIELD(int, *stubs, size);
  entry_return = *entry;
  return true;
}

bool code_cache_connect(void) {
  find_heaps();
  block_header_bytes = vm_type_size("HeapBlock");
  frame_size_field = vm_field_offset("CodeBlob", "_frame_size");
  return heap_count && block_header_bytes && frame_size_field >= 0 && find_heap_fields() && find_interpreter();
}

static const char* blob_in(const void* heap, uint64_t address) {
  const uint64_t low = VM_FIELD(uint64_t, heap, heap_fields.low);
  if (address < low || address >= VM_FIELD(uint64_t, heap, heap_fields.high)) return NULL;
  const int segment_bits = VM_FIELD(int, heap, heap_fields.segment_bits);
  const uint8_t* map = VM_FIELD(uint8_t*, heap, heap_fields.map);
  size_t segment = (address - low) >> segment_bits;
  for (uint8_t back; (back = map[segment]); segment -= back) {
    if (back == FREE_SEGMENT || back > segment) return NULL;
  }
  return (const char*)low + (segment << segment_bits) + block_header_bytes;
}

Code code_at(uint64_t address) {
  if (address == entry_return) return (Code){.kind = CODE_ENTRY};
  if (address - interpreter_begin < interpreter_bytes) return (Code){.kind = CODE_INTERPRETED};
  for (size_t i = 0; i < heap_count; i++) {
    const char* blob = blob_in(heaps[i], address);
    /* A stub with no size is a barrier above a virtual thread's frozen frames, or an FFM upcall. */
    const int words = blob ? VM_FIELD(int, blob, frame_size_field) : 0;
    if (words > 0) return (Code){CODE_COMPILED, (size_t)words};
  }
  return (Code){.kind = CODE_UNKNOWN};
}
