#include "hip/calls.h"

#include <errno.h>

#include "base/settings.h"
#include "hip/api.h"
#include "hip/device_syncs.h"
#include "hip/duties.h"
#include "hip/errors.h"
#include "hip/functions.h"
#include "hip/graph_building.h"
#include "hip/library.h"
#include "hip/occupancy.h"
#include "hip/ops.h"
#include "hip/runtime.h"
#include "hip/twins.h"
#include "record/call.h"
#include "record/calls.h"
#include "record/carriers.h"
#include "record/signatures.h"
#include "record/streams.h"
#include "record/threads.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/state.h"
#include "store/windows.h"

/* Added to a thread's awaited_api. As in HiptraceHooks. */
static const uint64_t RESULT_IS_WANTED = UINT64_C(1) << 32;

typedef struct {
  bool saw_callback;
  /* Of the call that is running. */
  uint32_t api;
  AppThread* caller;
  HipDuty duty;
  HipResultWatch watch;
} HipThread;

static __thread HipThread this_thread __attribute__((tls_model("initial-exec")));

/* These two are indexed by the copies' one numbering. */
static const Signature* _Atomic signatures[HIP_MAX_COPIES * HIP_MAX_APIS];
static _Atomic HipDuty duties[HIP_MAX_COPIES * HIP_MAX_APIS];

FEW_CALLS static const Signature* create_signature(uint32_t api) {
  const int saved_errno = errno;
  const char* name = hip->api_name(api - hip->first_api);
  Signature* created = signature_create(name, &HIP_FUNCTIONS);
  const HipDuty duty = duties[api] = hip_duty_of(name);
  if (created && duty != HIP_DUTY_NONE && duty != HIP_DUTY_GRAPH_LAUNCH) created->tracked = true;
  if (!atomic_compare_exchange_strong(&signatures[api], &(const Signature*){NULL}, created)) free(created);
  errno = saved_errno;
  return signatures[api];
}

static const Signature* signature_of(uint32_t api) {
  const Signature* known = atomic_load_explicit(&signatures[api], memory_order_acquire);
  return known ? known : create_signature(api);
}

static bool may_be_captured(const Signature* signature) { return signature->gives_work && hip_is_capturing(); }

static bool is_followed_while_paused(const Signature* signature) {
  return signature->tracked || may_be_captured(signature);
}

static HipDuty duty_of(uint32_t api, const Signature* signature) {
  const HipDuty duty = atomic_load_explicit(&duties[api], memory_order_relaxed);
  return !duty && may_be_captured(signature) ? HIP_DUTY_BUILD + BUILD_WORK : duty;
}

/* A handle that the runtime has refused is not safe to follow. */
SOME_CALLS static void name_kernel(Call* call) {
  const uint64_t function = argument(call->signature, call->fields, TYPE_FUNCTION);
  const uint64_t stub = argument(call->signature, call->fields, TYPE_SYMBOL);
  if (!call_succeeded(call)) return;
  const char* name = function && hip->kernel_name       ? hip->kernel_name(function)
                     : stub && hip->kernel_name_of_stub ? hip->kernel_name_of_stub(stub, 0)
                                                        : NULL;
  call->fields[FIELD_NAME] = define_text(DEFINITION_NAME, name);
  hip_occupancy_learn(call);
}

/* The call stays open meanwhile, so a trace shows it as unfinished if HIP answers a fault by aborting. */
FEW_CALLS static void await_launch(Call* call) {
  if (!call->traced || !call_succeeded(call) || hip_is_capturing()) return;
  if (hip_sync_stream(stream_handle(call->stream))) call->fields[FIELD_FLAGS] |= FLAG_FAULTED;
}

static void finish(Carrier* current) {
  Call* call = &current->call;
  const Signature* signature = call->signature;
  if (signature->category == CATEGORY_LAUNCH && call->traced) name_kernel(call);
  if (signature->category == CATEGORY_MODULE_UNLOAD) hip_occupancy_doubt();
  if (signature->runs_kernels && settings.sync_launches) await_launch(call);
  call_finish(current);
}

SOME_CALLS EVERY_CALL static void finish_without_java(Carrier* current) { finish(current); }

/* These functions return an error that was there before them. */
FEW_CALLS static void read_pending_error(Call* call, uint32_t api) {
  const int* error = strcmp(hip->api_name(api), "hipExtGetLastError") == 0 ? hip_call_error() : hip_last_error();
  if (error) call_set_result(call, *error);
}

static bool java_gives_result(void) { return (uint32_t)this_thread.caller->awaited_api == this_thread.api; }

EVERY_CALL static void on_enter(uint32_t api, HipCallData* data) {
  Carrier* current = current_carrier;
  const int saved_errno = *current->error_number;
  Call* call = &current->call;
  const HipDuty duty = this_thread.duty;
  call_read_arguments(call, data->arguments);
  uint64_t stream = argument(call->signature, call->fields, TYPE_STREAM);
  if (stream < STREAM_PER_THREAD && call->signature->has_device &&
      hip_is_twin(this_thread.api, data->correlation_id, __builtin_return_address(0))) {
    stream = STREAM_PER_THREAD;
  }
  call->stream = stream_id(stream, current->tid);
  if (call->traced && call->signature->has_device) {
    call->fields[FIELD_DEVICE] = (uint64_t)(hip->stream_device(stream > STREAM_PER_THREAD ? stream : 0) + 1);
  }
  if (duty) hip_duty_begin(duty, call, data->arguments);
  if (hip->release.reports_barriers_unasked) hip_ops_anticipate(call);
  if (duty || !java_gives_result()) {
    if (call->signature->category == CATEGORY_LAST_ERROR) {
      read_pending_error(call, api);
    } else {
      this_thread.watch = hip_watch_result();
    }
  }
  *current->error_number = saved_errno;
}

EVERY_CALL static void on_return(uint32_t api, HipCallData* data) {
  Carrier* current = current_carrier;
  const int saved_errno = *current->error_number;
  Call* call = &current->call;
  const HipDuty duty = this_thread.duty;
  int result;
  call_return(call, data->arguments);
  if (this_thread.watch.place && hip_read_result(&this_thread.watch, &result)) call_set_result(call, result);
  if (duty) hip_duty_end(duty, call, data->arguments);
  if (!java_gives_result()) finish_without_java(current);
  *current->error_number = saved_errno;
}

static int try_to_begin(Carrier* current, uint32_t api, HipCallData* data) {
  hip = &hip_copies[api / HIP_MAX_APIS];
  const Signature* signature = hip_is_usable() ? signature_of(api) : NULL;
  Caller caller;
  if (!signature || !(is_tracing(current->tid) || is_followed_while_paused(signature)) || !caller_find(&caller))
    return HIP_DECLINE;
  const Call* call = call_begin(&caller, signature);
  this_thread.api = api;
  this_thread.caller = caller.thread;
  if (caller.thread->awaited_api) caller.thread->awaited_api |= RESULT_IS_WANTED;
  this_thread.duty = duty_of(api, signature);
  data->correlation_id = call->fields[FIELD_CORRELATION_ID];
  data->on_enter = on_enter;
  data->on_exit = on_return;
  return HIP_TRACE;
}

/* Apart, so that a paused call saves no registers. */
SOME_CALLS EVERY_CALL static int begin(Carrier* current, uint32_t api, HipCallData* data) {
  const int saved_errno = *current->error_number;
  const int answer = try_to_begin(current, api, data);
  *current->error_number = saved_errno;
  return answer;
}

/* HIP may run a host function on this thread, which must not find the mark among its errors. */
FEW_CALLS static int decline_inner_call(uint32_t api) {
  const HipLibrary* copy = &hip_copies[api / HIP_MAX_APIS];
  if (strstr(copy->api_name(api - copy->first_api), "LastError")) hip_read_result(&this_thread.watch, &(int){0});
  return HIP_DECLINE;
}

int hip_on_call(uint32_t first_api, uint32_t operation, HipCallData* data) {
  if (hip_twin_search) return hip_twins_accept(data);
  this_thread.saw_callback = true;
  if (operation >= HIP_MAX_APIS) return HIP_DECLINE;
  const uint32_t api = first_api + operation;
  if (atomic_load_explicit(&tracing, memory_order_relaxed) == TRACING_OFF && !this_thread.watch.place) {
    const Signature* known = atomic_load_explicit(&signatures[api], memory_order_acquire);
    if (known && !is_followed_while_paused(known)) return HIP_DECLINE;
  }
  Carrier* current = carrier();
  if (!current || current->in_own_call) return HIP_DECLINE;
  return current->call.state == CALL_RUNNING ? decline_inner_call(api) : begin(current, api, data);
}

bool hip_callback_comes(void) {
  this_thread.saw_callback = false;
  return hip->devices.count(&(int){0}) != 0 || this_thread.saw_callback;
}

EVERY_CALL void hip_deliver(int result) {
  Carrier* current = current_carrier;
  if (!current || current->call.state != CALL_RETURNED) return;
  call_set_result(&current->call, result);
  finish(current);
}

static bool is_hooked(uint32_t api) {
  const HipLibrary* copy = &hip_copies[api / HIP_MAX_APIS];
  return copy->slot_is_ours && copy->usability != HIP_UNUSABLE;
}

void hip_record_unseen(const Caller* caller, uint32_t api, int result) {
  if (api >= COUNT_OF(signatures) || caller->carrier->call.state == CALL_RUNNING) return;
  if (!is_tracing(caller->carrier->tid) || !is_hooked(api)) return;
  hip = &hip_copies[api / HIP_MAX_APIS];
  const Signature* signature = signature_of(api);
  if (!signature) return;
  Call* call = call_begin(caller, signature);
  call_return(call, NULL);
  call_set_result(call, result);
  call_finish(caller->carrier);
}
