#include "hip/calls.h"

#include <errno.h>

#include "hip/api.h"
#include "hip/flush.h"
#include "hip/functions.h"
#include "hip/library.h"
#include "hip/releases.h"
#include "hip/runtime.h"
#include "record/call.h"
#include "record/calls.h"
#include "record/carriers.h"
#include "record/signatures.h"
#include "record/threads.h"
#include "store/definitions.h"
#include "store/format.h"
#include "store/state.h"
#include "store/windows.h"

typedef struct {
  /* The API that Java is about to call and will give the result of, or zero. */
  uint32_t expected_api;
  bool saw_callback;
} HipThread;

static __thread HipThread this_thread __attribute__((tls_model("initial-exec")));

static const Signature* _Atomic signatures[HIP_MAX_APIS];

FEW_CALLS static const Signature* create_signature(uint32_t api) {
  const int saved_errno = errno;
  Signature* created = signature_create(hip.api_name(api), &HIP_FUNCTIONS);
  if (!atomic_compare_exchange_strong(&signatures[api], &(const Signature*){NULL}, created)) free(created);
  errno = saved_errno;
  return signatures[api];
}

static const Signature* signature_of(uint32_t api) {
  if (api >= COUNT_OF(signatures)) return NULL;
  const Signature* known = atomic_load_explicit(&signatures[api], memory_order_acquire);
  return known ? known : create_signature(api);
}

static void read_result(Call* call) {
  const Category category = call->signature->category;
  if (category == CATEGORY_LAST_ERROR) return;
  const bool outer = own_call_begin();
  if (hip_release.results == RESULT_IS_LAST_ERROR) {
    /* Some releases return "not ready" without storing it. */
    const int result = hip.peek_error();
    if (category != CATEGORY_POLL || result) call_set_result(call, result);
  } else if (hip_release.results == RESULT_HAS_OWN_SLOT && hip.take_call_error && category != CATEGORY_POLL) {
    call_set_result(call, hip.take_call_error());
    /* Peeking stores the last failure, which is this one, back in the slot that was just cleared. */
    if (!call_succeeded(call)) hip.peek_error();
  }
  own_call_end(outer);
}

/* A handle is safe to follow only once the runtime has accepted it. */
SOME_CALLS static void name_kernel(Call* call) {
  const uint64_t function = argument(call->signature, call->fields, TYPE_FUNCTION);
  const uint64_t stub = argument(call->signature, call->fields, TYPE_SYMBOL);
  if (!(call->fields[FIELD_FLAGS] & FLAG_HAS_RESULT ? call_succeeded(call) : call->expects_op)) return;
  const char* name = function && hip.kernel_name       ? hip.kernel_name(function)
                     : stub && hip.kernel_name_of_stub ? hip.kernel_name_of_stub(stub, 0)
                                                       : NULL;
  call->fields[FIELD_NAME] = define_text(DEFINITION_NAME, name);
}

static void finish(Carrier* current) {
  Call* call = &current->call;
  const Category category = call->signature->category;
  const bool invalidated = call->fields[FIELD_CALL_RESULT] == HIP_ERROR_CAPTURE_INVALIDATED;
  if (category == CATEGORY_LAUNCH && call->traced) name_kernel(call);
  if (category == CATEGORY_CAPTURE_BEGIN && !call_succeeded(call)) hip_capture_ended();
  if (category == CATEGORY_CAPTURE_END && (call_succeeded(call) || invalidated)) hip_capture_ended();
  call_finish(current);
}

SOME_CALLS EVERY_CALL static void finish_without_java(Carrier* current) {
  read_result(&current->call);
  finish(current);
}

EVERY_CALL static void on_enter(uint32_t api, HipCallData* data) {
  Carrier* current = current_carrier;
  const int saved_errno = *current->error_number;
  Call* call = &current->call;
  const Category category = call->signature->category;
  call_read_arguments(call, data->arguments);
  const uint64_t stream = argument(call->signature, call->fields, TYPE_STREAM);
  if (call->traced && call->signature->has_device) {
    call->fields[FIELD_DEVICE] = (uint64_t)(hip.stream_device(stream > HIP_STREAM_PER_THREAD ? stream : 0) + 1);
  }
  if (category == CATEGORY_CAPTURE_BEGIN) hip_capture_begins(stream);
  *current->error_number = saved_errno;
}

EVERY_CALL static void on_return(uint32_t api, HipCallData* data) {
  Carrier* current = current_carrier;
  const int saved_errno = *current->error_number;
  call_return(&current->call, data->arguments);
  if (this_thread.expected_api != api) finish_without_java(current);
  *current->error_number = saved_errno;
}

/* The one result that can only be read before the call. hipExtGetLastError's slot cannot be read without clearing it.
 */
FEW_CALLS static void read_pending_error(Call* call, uint32_t api) {
  const bool is_extension = strcmp(hip.api_name(api), "hipExtGetLastError") == 0;
  if (is_extension && hip_release.results != RESULT_IS_LAST_ERROR) return;
  const bool outer = own_call_begin();
  call_set_result(call, hip.peek_error());
  own_call_end(outer);
}

static int try_to_begin(Carrier* current, uint32_t api, HipCallData* data) {
  const Signature* signature = hip_is_usable() ? signature_of(api) : NULL;
  Caller caller;
  if (!signature || !(is_tracing(current->tid) || signature->tracked) || !caller_find(&caller)) return HIP_DECLINE;
  Call* call = call_begin(&caller, signature);
  if (signature->category == CATEGORY_LAST_ERROR && this_thread.expected_api != api) read_pending_error(call, api);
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

int hip_on_call(uint32_t api, HipCallData* data) {
  this_thread.saw_callback = true;
  if (atomic_load_explicit(&tracing, memory_order_relaxed) == TRACING_OFF && api < COUNT_OF(signatures)) {
    const Signature* known = atomic_load_explicit(&signatures[api], memory_order_acquire);
    if (known && !known->tracked) return HIP_DECLINE;
  }
  Carrier* current = carrier();
  if (!current || current->in_own_call || current->call.state == CALL_RUNNING) return HIP_DECLINE;
  return begin(current, api, data);
}

bool hip_callback_comes(void) {
  this_thread.saw_callback = false;
  return hip.devices.count(&(int){0}) != 0 || this_thread.saw_callback;
}

uint32_t hip_api_at(void* function) { return hip_slot_is_ours ? hip_library_api_at(function) : 0; }

void hip_expect(uint32_t api) {
  this_thread.expected_api = api;
  this_thread.saw_callback = false;
}

EVERY_CALL bool hip_deliver(int result) {
  if (!this_thread.expected_api) return false;
  this_thread.expected_api = 0;
  Carrier* current = carrier();
  if (!current) return false;
  if (current->call.state == CALL_RETURNED) {
    call_set_result(&current->call, result);
    finish(current);
  }
  return result && !this_thread.saw_callback && is_tracing(current->tid) && hip_is_hooked();
}

void hip_record_unseen(const Caller* caller, uint32_t api, int result) {
  const Signature* signature = signature_of(api);
  if (!signature || caller->carrier->call.state == CALL_RUNNING) return;
  Call* call = call_begin(caller, signature);
  call_return(call, NULL);
  call_set_result(call, result);
  call_finish(caller->carrier);
}
