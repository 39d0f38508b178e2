#include "cuda/calls.h"

#include "base/exit_gate.h"
#include "base/settings.h"
#include "cuda/activity.h"
#include "cuda/callbacks.h"
#include "cuda/counters.h"
#include "cuda/cupti_api.h"
#include "cuda/cupti_library.h"
#include "cuda/driver.h"
#include "cuda/functions.h"
#include "cuda/gate.h"
#include "cuda/graph_paths.h"
#include "cuda/occupancy.h"
#include "cuda/pc_sampling.h"
#include "cuda/queries.h"
#include "cuda/recording.h"
#include "cuda/switches.h"
#include "cuda/threads.h"
#include "record/attribution.h"
#include "record/call.h"
#include "record/calls.h"
#include "record/carriers.h"
#include "record/launches.h"
#include "record/signatures.h"
#include "record/streams.h"
#include "record/threads.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/rings.h"
#include "store/windows.h"

enum { ERROR_CAPTURE_INVALIDATED = 901 };

static atomic_int open_captures;

/* Calls that are being followed are marked, so that sampling is not stopped before their work has its samples. */
static void mark_running(bool running) {
  atomic_store_explicit(&current_cuda_thread->awaits_return, running, memory_order_relaxed);
  atomic_signal_fence(memory_order_seq_cst);
}

FEW_CALLS static const Signature* create_signature(Callback* callback) {
  char name[CUDA_NAME_BYTES];
  cuda_function_name(callback->name, name);
  exit_gate_arm();
  Signature* created = signature_create(name, &CUDA_FUNCTIONS);
  if (!atomic_compare_exchange_strong(&callback->signature, &(const Signature*){NULL}, created)) free(created);
  return callback->signature;
}

static const Signature* signature_of(Callback* callback) {
  const Signature* known = atomic_load_explicit(&callback->signature, memory_order_acquire);
  return known ? known : create_signature(callback);
}

/* These return the device as a record has it: the ordinal plus one, or zero. */

FEW_CALLS static uint64_t ask_device(const CuptiCall* data, _Atomic uint64_t* slot) {
  uint32_t device;
  if (cupti.device_of(data->context, &device)) return 0;
  cuda_occupancy_learn(device);
  *slot = (uint64_t)data->context_id << 32 | (device + 1);
  return device + 1;
}

static uint64_t device_of(const CuptiCall* data) {
  static _Atomic uint64_t known[256];
  if (!data->context) return 0;
  _Atomic uint64_t* slot = &known[data->context_id % COUNT_OF(known)];
  const uint64_t entry = atomic_load_explicit(slot, memory_order_relaxed);
  return entry && entry >> 32 == data->context_id ? (uint32_t)entry : ask_device(data, slot);
}

FEW_CALLS static bool is_captured(const Call* call) {
  /* A call whose stream is not recorded may have been captured. */
  if (!call->signature->field_of[TYPE_STREAM]) return call->signature->is_async;
  return call->stream != STREAM_NULL && cuda_is_capturing(stream_handle(call->stream));
}

/* An empty transfer is not done at all, and one within the host is done by the CPU. */
static bool reaches_gpu(const Call* call) {
  return !signature_is_empty(call->signature, call->fields) && call->fields[FIELD_DIRECTION] != DIRECTION_HOST_TO_HOST;
}

static void follow_work(const Callback* callback, Call* call, const CuptiCall* data) {
  const uint64_t handle = argument(call->signature, call->fields, TYPE_STREAM);
  call->stream =
      stream_id(handle == STREAM_NULL && callback->per_thread ? STREAM_PER_THREAD : handle, current_carrier->tid);
  call->expects_op = reaches_gpu(call) && !(open_captures > 0 && is_captured(call));
  if (settings.pc_sampling && open_captures <= 0 && call->signature->category == CATEGORY_LAUNCH) {
    pc_sampling_before_launch(data->context);
  }
  if (settings.counters && open_captures <= 0) counters_before_work(call->fields[FIELD_DEVICE]);
  launch_open(call, cuda_launch_key(data->correlation_id), call->expects_op && cuda_recording.reports_ops);
}

static void on_enter(Carrier* current, Callback* callback, const CuptiCall* data) {
  const bool wanted = is_tracing(current->tid);
  if (!wanted && cuda_recording.is_on)
    atomic_store_explicit(&cuda_recording.last_untraced_id, data->correlation_id, memory_order_relaxed);
  if (!wanted && !callback->tracked) return;
  mark_running(true);
  const Signature* signature = cuda_recording.is_on || callback->tracked ? signature_of(callback) : NULL;
  Caller caller;
  if (!signature || !caller_find(&caller)) {
    mark_running(false);
    return;
  }
  if (cuda_recording.just_started && atomic_exchange(&cuda_recording.just_started, false))
    cuda_recording.last_untraced_id = data->correlation_id - 1;

  /* The driver has pushed our data out of the nearest cache. It comes back while the clock is read. */
  attribution_prefetch(&caller);
  Call* call = call_begin(&caller, signature);
  const Category category = signature->category;
  if (data->arguments) call_read_arguments(call, data->arguments);
  if (category == CATEGORY_CAPTURE_BEGIN) open_captures++;
  if (!call->traced) return;
  if (call->signature->has_device) call->fields[FIELD_DEVICE] = device_of(data);
  if (signature->gives_work) follow_work(callback, call, data);
}

FEW_CALLS static void note_capture_end(void) {
  /* One that began before the hook was never counted. */
  if (open_captures-- <= 0) open_captures++;
}

FEW_CALLS static void await_launch(Call* call) {
  if (open_captures <= 0 && !cuda_await_stream(stream_handle(call->stream))) call->fields[FIELD_FLAGS] |= FLAG_FAULTED;
}

static void on_return(Carrier* current, const CuptiCall* data) {
  Call* call = &current->call;
  const Category category = call->signature->category;
  const int result = data->result ? *data->result : 0;
  ring_prefetch(&current->ring, LAYOUT_FIRST_API_KIND + call->signature->id);
  /* A failed call may have been given a bad pointer for its output. */
  call_return(call, result ? NULL : data->arguments);
  if (data->result) call_set_result(call, result);
  if (category == CATEGORY_CAPTURE_BEGIN && result) note_capture_end();
  if (category == CATEGORY_CAPTURE_END && (!result || result == ERROR_CAPTURE_INVALIDATED)) note_capture_end();
  if (call->traced && !result) {
    /* The runtime makes its context in the first call that needs one. */
    if (!call->fields[FIELD_DEVICE] && call->signature->has_device) call->fields[FIELD_DEVICE] = device_of(data);
    if (category == CATEGORY_LAUNCH) call->fields[FIELD_NAME] = define_text(DEFINITION_NAME, data->kernel_name);
    if (settings.pc_sampling && call->expects_op) pc_sampling_after_launch(data->context, data->correlation_id);
    if (settings.sync_launches && call->signature->runs_kernels) await_launch(call);
  }
  if (call->signature->is_managed && !result) cuda_record_migrations();
  call->expects_op &= cuda_recording.reports_ops;
  call_finish(current);
  mark_running(false);
}

FEW_CALLS static void on_resource(uint32_t event, const CuptiResource* resource) {
  if (event == RESOURCE_CONTEXT_ENDING) {
    pc_sampling_stop(resource->context);
  } else {
    graph_paths_on_node(event, resource->graph);
  }
}

/* The driver calls under a runtime call are passed over. Their work has the runtime call's id. */
static void on_call(Carrier* current, CudaThread* thread, Callback* callback, const CuptiCall* data) {
  const bool in_call = current->call.state == CALL_RUNNING;
  if (callback->graph_change) graph_paths_on_change(callback->graph_change, data->site == SITE_ENTER);
  if (data->site == SITE_ENTER) {
    if (callback->may_be_dropped) query_count(callback);
    if (cuda_gate_enter(thread) && !cuda_recording.is_on) cuda_gate_pass(thread);
    if (!in_call) on_enter(current, callback, data);
  } else {
    if (in_call && current->call.signature == callback->signature) on_return(current, data);
    if (cuda_gate_leave(thread)) queries_await_drop();
  }
}

EVERY_CALL static void on_cupti(void* unused, uint32_t domain, uint32_t id, const void* details) {
  Carrier* current = carrier();
  if (!current) return;
  const int saved_errno = *current->error_number;
  CudaThread* thread = cuda_thread();
  Callback* callback = callback_of(domain, id);
  if (thread && callback && callback->may_be_dropped) query_guard(thread, callback, details);
  if (thread && !current->in_own_call) {
    current->in_own_call = true;
    if (callback) on_call(current, thread, callback, details);
    if (domain == DOMAIN_RESOURCE) on_resource(id, details);
    current->in_own_call = false;
  }
  *current->error_number = saved_errno;
}

int cuda_subscribe(void* driver) {
  cuda_driver_bind(driver);
  return callbacks_subscribe(on_cupti);
}
