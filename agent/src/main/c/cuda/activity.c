#include "cuda/activity.h"

#include <errno.h>
#include <sys/param.h>

#include "base/clock_offset.h"
#include "cuda/cupti_api.h"
#include "cuda/cupti_library.h"
#include "cuda/graph_paths.h"
#include "cuda/migrations.h"
#include "cuda/occupancy.h"
#include "cuda/recording.h"
#include "record/launches.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/notices.h"
#include "store/state.h"
#include "store/status.h"

/* Each launching thread holds a buffer, and CUPTI holds it up for about 0.1 ms whenever it needs another. So there are
 * two large ones for a busy thread to use in turn. More would keep so many ops back that the table of launches filled
 * up. At the limit CUPTI drops records, and counts them. */
enum { LARGE_BYTES = 2 << 20, LARGE_BUFFERS = 2, SMALL_BYTES = 256 << 10, MAX_BUFFERS = 1024 };

/* From 12.6 until 13.1, CUPTI may report kernels without their times if it has been given a clock. It keeps its own
 * there, which is the wall clock, and so is second best. */
enum { VERSION_12_6 = 24, VERSION_13_1 = 130100 };

static const uint32_t KINDS[] = {ACTIVITY_KERNEL, ACTIVITY_COPY, ACTIVITY_PEER_COPY, ACTIVITY_FILL};

static SpinLock lock;
static _Alignas(8) uint8_t large[LARGE_BUFFERS][LARGE_BYTES];
static uint8_t* spares[LARGE_BUFFERS];
static size_t spare_count;
static atomic_int lent_count;
static bool is_open, is_on, keeps_own_clock, has_migrations;
static _Atomic int64_t clock_offset_ns;

static void describe_kernel(const CuptiKernel* kernel, uint64_t* fields) {
  fields[FIELD_OP_KIND] = OP_KERNEL;
  fields[FIELD_NAME] = define_text(DEFINITION_NAME, kernel->name);
  fields[FIELD_DEVICE] = kernel->device + 1;
  for (int axis = 0; axis < 3; axis++) {
    fields[FIELD_OP_GRID + axis] = kernel->grid[axis];
    fields[FIELD_OP_BLOCK + axis] = kernel->block[axis];
  }
  fields[FIELD_OP_SHARED_BYTES] = kernel->static_shared_bytes + kernel->dynamic_shared_bytes;
  fields[FIELD_OP_REGISTERS] = kernel->registers;
  const SmLimits* sm = cuda_limits_of(kernel->device);
  if (!sm) return;
  const uint32_t threads = kernel->block[0] * kernel->block[1] * kernel->block[2];
  fields[FIELD_OP_BLOCKS_PER_UNIT] =
      cuda_blocks_per_sm(sm, threads, kernel->registers, (uint32_t)fields[FIELD_OP_SHARED_BYTES]);
}

static Direction direction_of(uint8_t copy_kind) {
  if (copy_kind == COPY_TO_DEVICE || copy_kind == COPY_TO_ARRAY) return DIRECTION_HOST_TO_DEVICE;
  if (copy_kind == COPY_FROM_DEVICE || copy_kind == COPY_FROM_ARRAY) return DIRECTION_DEVICE_TO_HOST;
  return copy_kind == COPY_ON_HOST ? DIRECTION_HOST_TO_HOST : copy_kind ? DIRECTION_DEVICE_TO_DEVICE : 0;
}

static void describe_transfer(const CuptiTransfer* transfer, uint64_t* fields) {
  fields[FIELD_OP_KIND] = transfer->kind == ACTIVITY_FILL ? OP_FILL : OP_COPY;
  fields[FIELD_DEVICE] = transfer->device + 1;
  fields[FIELD_OP_BYTES] = transfer->bytes;
  if (transfer->kind == ACTIVITY_FILL) return;
  if (transfer->kind == ACTIVITY_PEER_COPY) {
    fields[FIELD_OP_FROM_DEVICE] = transfer->peer.from_device + 1;
    fields[FIELD_OP_TO_DEVICE] = transfer->peer.to_device + 1;
  }
  const Direction direction = fields[FIELD_DIRECTION] = direction_of(transfer->copy_kind);
  const uint8_t host = direction == DIRECTION_HOST_TO_DEVICE   ? transfer->from_memory
                       : direction == DIRECTION_DEVICE_TO_HOST ? transfer->to_memory
                                                               : 0;
  fields[FIELD_FLAGS] |= host == HOST_PAGEABLE ? FLAG_PAGEABLE : host == HOST_PINNED ? FLAG_PINNED : 0;
}

static CuptiKernel as_kernel(const CuptiChildKernel* child) {
  CuptiKernel kernel = {.kind = ACTIVITY_KERNEL,
                        .registers = child->registers,
                        .begin_ns = child->begin_ns,
                        .end_ns = child->end_ns,
                        .device = child->device,
                        .static_shared_bytes = child->static_shared_bytes,
                        .dynamic_shared_bytes = child->dynamic_shared_bytes,
                        .correlation_id = child->correlation_id,
                        .name = child->name};
  memcpy(kernel.grid, child->grid, sizeof kernel.grid);
  memcpy(kernel.block, child->block, sizeof kernel.block);
  return kernel;
}

static void write_op(const void* record, int64_t offset_ns, uint64_t latest_ns) {
  const CuptiKernel* kernel = record;
  const CuptiTransfer* transfer = record;
  const uint32_t kind = kernel->kind;
  const bool is_kernel = kind == ACTIVITY_KERNEL;
  if (!is_kernel && kind != ACTIVITY_COPY && kind != ACTIVITY_PEER_COPY && kind != ACTIVITY_FILL) return;
  const uint64_t begin_ns = is_kernel ? kernel->begin_ns : transfer->begin_ns;
  const uint64_t end_ns = is_kernel ? kernel->end_ns : transfer->end_ns;
  const uint32_t id = is_kernel                    ? kernel->correlation_id
                      : kind == ACTIVITY_PEER_COPY ? transfer->peer.correlation_id
                                                   : transfer->correlation_id;
  Origin origin;
  if (!launch_recall(cuda_launch_key(id), &origin) && cuda_may_be_untraced(id)) return;
  /* Unfinished work that a forced flush gave up. Each op counts, since a graph's launch has many. */
  if (!begin_ns || !end_ns) return launch_count_unfinished_op(cuda_launch_key(id));

  /* CUPTI knows better than the call what was done: a graph has work of all kinds, and a fill may be a kernel. */
  uint64_t* fields = origin.fields;
  memset(&fields[FIELD_OP_BYTES], 0, (OP_FIELD_COUNT - FIELD_OP_BYTES) * sizeof *fields);
  fields[FIELD_DIRECTION] = 0;
  fields[FIELD_FLAGS] &= ~(uint64_t)(FLAG_PAGEABLE | FLAG_PINNED);
  if (is_kernel) {
    describe_kernel(kernel, fields);
  } else {
    describe_transfer(transfer, fields);
  }
  const uint64_t node_id = is_kernel                    ? kernel->graph_node_id
                           : kind == ACTIVITY_PEER_COPY ? transfer->peer_graph_node_id
                                                        : transfer->graph_node_id;
  if (node_id) graph_paths_describe(node_id, fields);
  /* A wall clock that has been set since can put the op in the future, or before the host started. */
  const int64_t earliest_shift_ns = 1 - (int64_t)begin_ns, latest_shift_ns = (int64_t)(latest_ns - end_ns);
  const int64_t shift_ns = MAX(earliest_shift_ns, MIN(offset_ns, latest_shift_ns));
  launch_write_op(cuda_launch_key(id), &origin, begin_ns + (uint64_t)shift_ns, end_ns + (uint64_t)shift_ns);
}

void cupti_activity_write(const void* record, int64_t offset_ns, uint64_t latest_ns) {
  const CuptiChildKernel* child = record;
  CuptiKernel kernel;
  if (child->kind == ACTIVITY_MIGRATION) return cuda_migration_write(record, offset_ns);
  if (child->kind == ACTIVITY_CHILD_KERNEL) {
    kernel = as_kernel(child);
    record = &kernel;
  }
  write_op(record, offset_ns, latest_ns);
}

static void keep_spare(uint8_t* buffer) {
  spin_lock(&lock);
  spares[spare_count++] = buffer;
  spin_unlock(&lock);
}

/* Called inside the application's launch, so a spare is already cleared and has its pages. */
static void lend_buffer(uint8_t** buffer, size_t* size, size_t* max_records) {
  const int saved_errno = errno;
  spin_lock(&lock);
  *buffer = spare_count ? spares[--spare_count] : NULL;
  spin_unlock(&lock);
  *size = LARGE_BYTES;
  if (!*buffer) {
    *buffer = lent_count < MAX_BUFFERS ? calloc(1, SMALL_BYTES) : NULL;
    *size = *buffer ? SMALL_BYTES : 0;
  }
  if (*buffer) lent_count++;
  *max_records = 0;
  errno = saved_errno;
}

static void count_dropped(void) {
  size_t dropped = 0;
  if (!cupti.dropped_records(NULL, 0, &dropped) && dropped) status_add(STATUS_LOST_BY_RUNTIME, dropped);
}

static uint64_t cupti_now_ns(void) {
  uint64_t time_ns = 0;
  cupti.read_clock(&time_ns);
  return time_ns;
}

EVERY_CALL static void take_buffer(void* context, uint32_t stream, uint8_t* buffer, size_t size, size_t used_bytes) {
  if (!buffer) return;
  const int saved_errno = errno;
  if (keeps_own_clock) clock_offset_measure(&clock_offset_ns, cupti_now_ns);
  const uint64_t latest_ns = now_ns();
  for (const void* record = NULL; trace_is_open() && !cupti.next_record(buffer, used_bytes, &record);) {
    cupti_activity_write(record, clock_offset_ns, latest_ns);
  }
  count_dropped();
  if ((uintptr_t)buffer - (uintptr_t)large < sizeof large) {
    keep_spare(memset(buffer, 0, LARGE_BYTES));
  } else {
    free(buffer);
  }
  lent_count--;
  errno = saved_errno;
}

int cupti_activity_open(void) {
  explicit_bzero(large, sizeof large);
  for (int i = 0; i < LARGE_BUFFERS; i++) keep_spare(large[i]);
  cupti.set_attribute(ATTRIBUTE_ZEROED_BUFFERS, &(size_t){1}, &(uint8_t){true});
  uint32_t version = 0;
  cupti.version(&version);
  keeps_own_clock = version >= VERSION_12_6 && version < VERSION_13_1;
  int result = keeps_own_clock ? 0 : cupti.set_clock(now_ns);
  if (!result) result = cupti.register_buffers(lend_buffer, take_buffer);
  is_open = !result;
  return result;
}

static void switch_migrations(bool on, int result) {
  if (!result) result = on ? cupti.enable_activity(ACTIVITY_MIGRATION) : cupti.disable_activity(ACTIVITY_MIGRATION);
  has_migrations = !result;
  if (result) notice("CUPTI does not report managed memory's migrations here (%s)", cupti_error(result));
}

void cupti_activity_add_migrations(void) {
  if (is_open) switch_migrations(is_on, cuda_migrations_configure());
}

bool cupti_activity_switch(bool on) {
  if (has_migrations && on != is_on) switch_migrations(on, 0);
  for (size_t i = 0; i < COUNT_OF(KINDS) && is_open && on != is_on; i++) {
    const int result = on ? cupti.enable_activity(KINDS[i]) : cupti.disable_activity(KINDS[i]);
    if (!result || !on) continue;
    while (i--) cupti.disable_activity(KINDS[i]);
    is_open = false;
    status_set(STATUS_GAP_CUT_SHORT, 1);
    warn("CUPTI does not report the GPU's work (%s); only calls are traced.", cupti_error(result));
  }
  return is_on = on && is_open;
}

/* Migrations wait in the driver, in no buffer, until a flush asks for them. */
void cupti_activity_flush(uint32_t how) {
  if (lent_count || has_migrations) cupti.flush(how);
}
