#include "record/forwarding.h"

#include "record/carriers.h"
#include "record/threads.h"
#include "store/format.h"

static const uint64_t FIRST_SCOPE_ID = UINT64_C(1) << 32;

const Annotator* _Atomic other_tool;

static int (*_Atomic push_id)(uint64_t id);
static int (*pop_id)(uint64_t* last_id);

void forwarding_offer(const Annotator* annotator) {
  const Annotator* none = NULL;
  atomic_compare_exchange_strong(&other_tool, &none, annotator);
}

void forward_push(const char* name) {
  const bool outer = own_call_begin();
  other_tool->push(name);
  own_call_end(outer);
}

void forward_pop(void) {
  const bool outer = own_call_begin();
  other_tool->pop();
  own_call_end(outer);
}

uint64_t forward_start(const char* name) {
  const bool outer = own_call_begin();
  const uint64_t id = other_tool->start(name);
  own_call_end(outer);
  return id;
}

void forward_stop(uint64_t id) {
  const bool outer = own_call_begin();
  other_tool->stop(id);
  own_call_end(outer);
}

void forward_mark(const char* name) {
  const bool outer = own_call_begin();
  other_tool->mark(name);
  own_call_end(outer);
}

bool forwards_ids(void) { return push_id != NULL; }

void forward_id_before_call(const Caller* caller) {
  uint64_t fields[FIELD_RANGES + 1] = {0};
  thread_describe(caller, fields);
  const bool is_own = fields[FIELD_FLAGS] & FLAG_HAS_EXTERNAL_ID;
  const uint32_t path = caller->carrier->prepared.attribution.path;
  if (!push_id || (!is_own && !path)) return;
  /* The last downcall threw before it was made, or is still running and has called back into Java. */
  forward_id_after_call();
  caller->carrier->id_forwarded = push_id(is_own ? fields[FIELD_EXTERNAL_ID] : FIRST_SCOPE_ID + path) == 0;
}

void forward_id_after_call(void) {
  Carrier* current = current_carrier;
  if (!current || !current->id_forwarded) return;
  current->id_forwarded = false;
  pop_id(&(uint64_t){0});
}

void forwarding_offer_ids(int (*push)(uint64_t id), int (*pop)(uint64_t* last_id)) {
  pop_id = pop;
  push_id = push;
}
