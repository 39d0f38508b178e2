#include "record/copies.h"

#include "record/call.h"
#include "record/memory_map.h"
#include "record/signatures.h"
#include "store/format.h"

/* HIP and CUDA number the kinds of copy alike: Direction's four from zero, then "find out from the pointers". */
enum { COPY_KIND_DEFAULT = 4, COPY_KIND_WITHOUT_KERNEL = 1024 };

/* The memory types of a structured copy. Any other is an array. */
enum { END_ON_HOST = 1, END_ON_DEVICE = 2, END_UNIFIED_ON_CUDA = 4, END_UNIFIED_ON_HIP = 11 };

typedef struct {
  /* The side that the call names: the host, the device or neither. */
  MemoryKind said;
  Memory found;
} End;

static Direction direction_said(const Call* call) {
  const Signature* signature = call->signature;
  if (!signature->field_of[TYPE_KIND]) return signature->direction;
  const uint64_t kind = argument(signature, call->fields, TYPE_KIND);
  if (kind == COPY_KIND_WITHOUT_KERNEL) return DIRECTION_DEVICE_TO_DEVICE;
  return kind < COPY_KIND_DEFAULT ? DIRECTION_HOST_TO_HOST + kind : 0;
}

static MemoryKind side_said(Direction direction, Direction with_device_here) {
  if (!direction) return MEMORY_UNKNOWN;
  return direction == with_device_here || direction == DIRECTION_DEVICE_TO_DEVICE ? MEMORY_DEVICE : MEMORY_HOST;
}

/* The map misses what no allocation call returns, such as a module's variables and other processes' memory. */
static Memory find(uint64_t address, MemoryQuery* ask) {
  const Memory known = memory_at(address);
  if (known.kind == MEMORY_UNKNOWN) return ask(address);
  if (known.kind != MEMORY_DEVICE || known.device) return known;
  return (Memory){MEMORY_DEVICE, ask(address).device};
}

static End read_end(const Call* call, ParameterType pointer, ParameterType selector, MemoryKind said) {
  const uint8_t field = call->signature->field_of[pointer];
  uint64_t address = field ? call->fields[field] : 0;
  if (call->signature->field_of[selector]) {
    const uint64_t type = argument(call->signature, call->fields, selector);
    const bool is_unified = type == END_UNIFIED_ON_CUDA || type == END_UNIFIED_ON_HIP;
    if (type != END_ON_HOST) address = type == END_ON_DEVICE || is_unified ? call->fields[field + 1] : 0;
    said = type == END_ON_HOST ? MEMORY_HOST : is_unified ? MEMORY_UNKNOWN : MEMORY_DEVICE;
  }
  /* An end with no address is an array or a symbol. */
  return (End){said, address ? find(address, call->signature->ask_memory) : (Memory){.kind = MEMORY_DEVICE}};
}

static bool is_certain(End end) { return end.found.kind != MEMORY_UNKNOWN && end.found.kind != MEMORY_MANAGED; }

static bool belies_call(End end) {
  return is_certain(end) && end.said && (end.said == MEMORY_DEVICE) != (end.found.kind == MEMORY_DEVICE);
}

/* Managed memory is wherever the call says. Other memory that nobody knows is too, unless the call is wrong about the
 * other end. */
static MemoryKind decide(End end, End other) {
  if (is_certain(end)) return end.found.kind;
  if (end.found.kind == MEMORY_MANAGED) return end.said ? end.said : MEMORY_DEVICE;
  return belies_call(other) ? MEMORY_UNKNOWN : end.said;
}

SOME_CALLS void copy_describe(Call* call) {
  const Signature* signature = call->signature;
  const Direction said = call->fields[FIELD_DIRECTION] = direction_said(call);
  call->from_device = call->to_device = 0;
  if (!signature->field_of[TYPE_TO] && !signature->field_of[TYPE_FROM]) return;

  const End source = read_end(call, TYPE_FROM, TYPE_FROM_TYPE, side_said(said, DIRECTION_DEVICE_TO_HOST));
  const End target = read_end(call, TYPE_TO, TYPE_TO_TYPE, side_said(said, DIRECTION_HOST_TO_DEVICE));
  const MemoryKind from = decide(source, target), to = decide(target, source);
  const bool from_device = from == MEMORY_DEVICE, to_device = to == MEMORY_DEVICE;
  if (from_device) call->from_device = source.found.device;
  if (to_device) call->to_device = target.found.device;
  call->fields[FIELD_DIRECTION] = from && to ? DIRECTION_HOST_TO_HOST + to_device + 2 * from_device : 0;

  const MemoryKind host = from_device ? to : to_device ? from : MEMORY_UNKNOWN;
  call->fields[FIELD_FLAGS] |= host == MEMORY_PAGEABLE ? FLAG_PAGEABLE : host == MEMORY_PINNED ? FLAG_PINNED : 0;
}
