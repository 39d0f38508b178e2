#include "record/calls.h"

#include "base/quick_clock.h"
#include "record/attribution.h"
#include "record/call.h"
#include "record/carriers.h"
#include "record/copies.h"
#include "record/launches.h"
#include "record/memo.h"
#include "record/memory_map.h"
#include "record/signatures.h"
#include "record/threads.h"
#include "record/waiters.h"
#include "store/format.h"
#include "store/rings.h"
#include "store/windows.h"

/* Threads take ids in blocks, so that they do not share a counter. */
enum { ID_BLOCK = 1024 };

static uint64_t next_correlation_id(Carrier* carrier) {
  static _Atomic uint64_t last_block;
  if (carrier->next_correlation_id % ID_BLOCK == 0) carrier->next_correlation_id = last_block++ * ID_BLOCK + 1;
  return carrier->next_correlation_id++;
}

static void describe_caller(const Caller* caller, Call* call) {
  Carrier* carrier = caller->carrier;
  uint64_t* fields = call->fields;
  caller_await_room(caller);
  uint64_t begin_ns = quick_now_ns(&carrier->clock);
  const Attribution attribution = attribute_call(caller, call->signature->id, begin_ns);
  fields[FIELD_BEGIN_NS] = begin_ns;
  fields[FIELD_CORRELATION_ID] = next_correlation_id(carrier);
  fields[FIELD_PATH] = attribution.path;
  fields[FIELD_FLAGS] |= attribution.flags;
  thread_describe(caller, fields);
  context_assign(&call->context, thread_own_context(caller->thread));
  const bool took_time =
      attribution.path ? attribution.flags & FLAG_WALKED : waiters_describe(caller, fields, &call->context);
  /* A walk is the tracer's time, not the call's. */
  if (took_time) fields[FIELD_BEGIN_NS] = begin_ns = quick_now_ns(&carrier->clock);
  atomic_store_explicit(&caller->thread->last_call_ns, begin_ns, memory_order_relaxed);
  tags_note_use(&caller->thread->tags, begin_ns);
  ring_enter_call(&carrier->ring, call->signature->id, fields);
}

Call* call_begin(const Caller* caller, const Signature* signature) {
  Carrier* carrier = caller->carrier;
  if (carrier->call.state != CALL_NONE) call_abandon(carrier);
  if (signature->category == CATEGORY_PROFILER_START) windows_set(0, true);

  Call* call = &carrier->call;
  call->state = CALL_RUNNING;
  call->signature = signature;
  call->traced = is_tracing(carrier->tid) && signature->id;
  call->launch_key = 0;
  call->expects_op = false;
  uint64_t* fields = call->fields;
  fields[FIELD_CORRELATION_ID] = fields[FIELD_NAME] = fields[FIELD_DEVICE] = fields[FIELD_DIRECTION] = 0;
  fields[FIELD_CALL_RESULT] = 0;
  fields[FIELD_FLAGS] = 0;
  if (call->traced) describe_caller(caller, call);
  return call;
}

FEW_CALLS Attribution call_site(const Caller* caller) {
  const Call* call = &caller->carrier->call;
  if (call->state == CALL_RUNNING && call->traced) {
    return (Attribution){(uint32_t)call->fields[FIELD_PATH], call->fields[FIELD_FLAGS] & FLAG_PATH_EXACT};
  }
  uint64_t fields[FIELD_RANGES + 1] = {[FIELD_BEGIN_NS] = quick_now_ns(&caller->carrier->clock)};
  const Attribution own = attribute_call(caller, 0, fields[FIELD_BEGIN_NS]);
  if (own.path) return (Attribution){own.path, own.flags & FLAG_PATH_EXACT};
  waiters_describe(caller, fields, NULL);
  return (Attribution){(uint32_t)fields[FIELD_PATH], 0};
}

void call_read_arguments(Call* call, const void* arguments) {
  const Signature* signature = call->signature;
  uint64_t* fields = call->fields;
  fields[FIELD_FLAGS] |= FLAG_HAS_ARGUMENTS;
  signature_read_inputs(signature, arguments, fields);
  /* Before the runtime frees it, and another thread is given the same address. */
  if (signature->category == CATEGORY_FREE || signature->category == CATEGORY_FREE_HOST) {
    memory_remove(argument(signature, fields, TYPE_HANDLE));
  }
  if (call->traced && signature->category == CATEGORY_COPY) copy_describe(call);
}

void call_return(Call* call, const void* arguments) {
  if (call->traced)
    call->fields[FIELD_DURATION_NS] = quick_now_ns(&current_carrier->clock) - call->fields[FIELD_BEGIN_NS];
  if (arguments) signature_read_outputs(call->signature, arguments, call->fields);
  call->state = CALL_RETURNED;
}

void call_set_result(Call* call, int result) {
  call->fields[FIELD_CALL_RESULT] = (uint64_t)result;
  call->fields[FIELD_FLAGS] |= FLAG_HAS_RESULT;
}

FEW_CALLS static void note_allocation(const Call* call) {
  const Signature* signature = call->signature;
  if (!call_succeeded(call)) return;
  const MemoryKind kind = signature->category == CATEGORY_ALLOCATE_HOST ? MEMORY_PINNED
                          : signature->is_managed                       ? MEMORY_MANAGED
                                                                        : MEMORY_DEVICE;
  const bool is_on_its_device = kind == MEMORY_DEVICE && !signature->is_on_any_device;
  memory_add(argument(signature, call->fields, TYPE_HANDLE), signature_bytes(signature, call->fields),
             (Memory){kind, is_on_its_device ? (uint16_t)call->fields[FIELD_DEVICE] : 0});
}

void call_finish(Carrier* carrier) {
  Call* call = &carrier->call;
  const Signature* signature = call->signature;
  const Category category = signature->category;
  uint64_t* fields = call->fields;
  if (category == CATEGORY_ALLOCATE || category == CATEGORY_ALLOCATE_HOST) note_allocation(call);
  if (call->launch_key) {
    const bool awaited = signature->gives_work && call->expects_op && call_succeeded(call);
    if (awaited) fields[FIELD_FLAGS] |= FLAG_AWAITS_OP;
    launch_submitted(call, awaited);
  }
  if (call->traced) {
    if (signature->selected) {
      ring_write_in(&carrier->ring, call->context, LAYOUT_FIRST_API_KIND + signature->id, fields,
                    FIELD_CALL_ARGUMENTS + signature->parameter_count, NULL);
    }
    ring_leave_call(&carrier->ring);
  }
  call->state = CALL_NONE;
  if (category == CATEGORY_PROFILER_STOP) windows_set(0, false);
}

FEW_CALLS void call_abandon(Carrier* carrier) {
  if (carrier->call.state != CALL_NONE) call_finish(carrier);
}
