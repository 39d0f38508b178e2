#include "hip/occupancy.h"

#include "hip/api.h"
#include "hip/errors.h"
#include "hip/library.h"
#include "record/call.h"
#include "record/signatures.h"
#include "store/format.h"

/* Shapes past the table's size go without. */
enum { SLOTS = 1 << 14, PROBES = 8 };

typedef struct {
  uint32_t static_shared_bytes;
  uint16_t registers, blocks_per_unit;
} Needs;

/* A kernel's name on a device, with one size of block and of dynamic shared memory. */
typedef struct {
  _Atomic uint64_t key;
  /* The code that was asked about. Two modules may have kernels of one name. */
  _Atomic uint64_t code;
  _Atomic Needs needs;
} Shape;

static Shape shapes[SLOTS];
static _Atomic uint64_t unloads;

static uint64_t key_of(const uint64_t* fields, uint64_t threads, uint64_t dynamic_shared_bytes) {
  const uint64_t kernel = hash_mix(0, fields[FIELD_NAME] << 16 | fields[FIELD_DEVICE]);
  return hash_mix(kernel, threads << 32 | dynamic_shared_bytes) | 1;
}

static Shape* find(uint64_t key, bool adds) {
  for (uint64_t probe = 0; probe < PROBES; probe++) {
    Shape* shape = &shapes[(key / 2 + probe) % SLOTS];
    uint64_t found = shape->key;
    if (!found && !adds) return NULL;
    if (!found && atomic_compare_exchange_strong(&shape->key, &found, key)) return shape;
    if (found == key) return shape;
  }
  return NULL;
}

FEW_CALLS static Needs ask(uint64_t function, uint64_t stub, int threads, size_t dynamic_shared_bytes) {
  const HipOwnCall own = hip_own_call_begin();
  HipStubAttributes attributes = {0};
  int shared_bytes = 0, blocks = 0;
  if (function) {
    hip->function_attribute(&attributes.registers, HIP_FUNCTION_REGISTERS, function);
    hip->function_attribute(&shared_bytes, HIP_FUNCTION_SHARED_BYTES, function);
    hip->blocks_of_function(&blocks, function, threads, dynamic_shared_bytes);
  } else {
    hip->stub_attributes(&attributes, stub);
    shared_bytes = (int)attributes.shared_bytes;
    hip->blocks_of_stub(&blocks, stub, threads, dynamic_shared_bytes);
  }
  hip_own_call_end(own);
  return (Needs){(uint32_t)shared_bytes, (uint16_t)attributes.registers, (uint16_t)blocks};
}

void hip_occupancy_learn(const Call* launch) {
  const Signature* signature = launch->signature;
  const uint64_t* fields = launch->fields;
  if (!signature->field_of[TYPE_BLOCK] || !fields[FIELD_NAME]) return;
  const uint64_t* block = &fields[signature->field_of[TYPE_BLOCK]];
  const uint64_t threads = block[0] * block[1] * block[2];
  const uint64_t shared_bytes = argument(signature, fields, TYPE_SHARED32) | argument(signature, fields, TYPE_SHARED64);
  const uint64_t function = argument(signature, fields, TYPE_FUNCTION), stub = argument(signature, fields, TYPE_SYMBOL);
  const uint64_t code = hash_mix(function | stub, unloads);
  Shape* shape = find(key_of(fields, threads, shared_bytes), true);
  if (!shape || shape->code == code) return;
  shape->needs = ask(function, stub, (int)threads, shared_bytes);
  shape->code = code;
}

void hip_occupancy_doubt(void) { unloads++; }

void hip_occupancy_describe(uint64_t* op_fields) {
  const uint64_t* block = &op_fields[FIELD_OP_BLOCK];
  const Shape* shape = find(key_of(op_fields, block[0] * block[1] * block[2], op_fields[FIELD_OP_SHARED_BYTES]), false);
  if (!shape) return;
  const Needs needs = shape->needs;
  op_fields[FIELD_OP_SHARED_BYTES] += needs.static_shared_bytes;
  op_fields[FIELD_OP_REGISTERS] = needs.registers;
  op_fields[FIELD_OP_BLOCKS_PER_UNIT] = needs.blocks_per_unit;
}
