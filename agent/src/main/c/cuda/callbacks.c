#include "cuda/callbacks.h"

#include "base/settings.h"
#include "cuda/cupti_library.h"
#include "cuda/functions.h"

Callback callbacks[CALLBACK_COUNT];

static void* subscriber;

static uint32_t domain_at(size_t index) { return DOMAIN_DRIVER + (uint32_t)(index / CALLBACKS_IN_DOMAIN); }

void callback_switch(const Callback* callback, bool on) {
  const size_t index = (size_t)(callback - callbacks);
  cupti.enable_callback(on, subscriber, domain_at(index), index % CALLBACKS_IN_DOMAIN);
}

static GraphChange graph_change_of(const char* function) {
  if (strstr(function, "GraphExecUpdate") || strstr(function, "GraphExecChildGraph")) return GRAPH_UPDATED;
  const bool copies =
      strstr(function, "GraphInstantiate") || strstr(function, "GraphClone") || strstr(function, "GraphAddChildGraph");
  return copies ? GRAPH_COPIED : GRAPH_UNCHANGED;
}

static void describe(Callback* callback, const char* name) {
  char function[CUDA_NAME_BYTES];
  callback->per_thread = cuda_function_name(name, function);
  const Signature known = signature_peek(function, &CUDA_FUNCTIONS);
  function[strcspn(function, "@")] = 0;
  if (cuda_is_plumbing(function)) return;
  if (cuda_is_query(function, known.category)) {
    const Selection selection = settings_select(function);
    if (selection == SELECTION_LEFT_OUT) return;
    callback->may_be_dropped = selection == SELECTION_BY_DEFAULT;
  }
  callback->graph_change = graph_change_of(function);
  callback->tracked = known.tracked;
  callback->name = name;
}

static bool is_on_from_the_start(const Callback* callback) { return callback->tracked || callback->graph_change; }

int callbacks_subscribe(CuptiCallback* handler) {
  const int result = cupti.subscribe(&subscriber, handler, NULL);
  if (result) return result;
  for (size_t i = 0; i < CALLBACK_COUNT; i++) {
    const char* name = NULL;
    if (cupti.callback_name(domain_at(i), i % CALLBACKS_IN_DOMAIN, &name) || !name) continue;
    describe(&callbacks[i], name);
    if (is_on_from_the_start(&callbacks[i])) callback_switch(&callbacks[i], true);
  }
  if (settings.pc_sampling) cupti.enable_callback(true, subscriber, DOMAIN_RESOURCE, RESOURCE_CONTEXT_ENDING);
  if (settings.record_ops) {
    cupti.enable_callback(true, subscriber, DOMAIN_RESOURCE, RESOURCE_NODE_CREATED);
    cupti.enable_callback(true, subscriber, DOMAIN_RESOURCE, RESOURCE_NODE_CLONED);
  }
  return 0;
}

void callbacks_watch_all(void) {
  static bool is_done;
  for (size_t i = 0; i < CALLBACK_COUNT && !is_done; i++) {
    if (callbacks[i].name && !is_on_from_the_start(&callbacks[i])) callback_switch(&callbacks[i], true);
  }
  is_done = true;
}
