/* CUPTI's one subscription, and the functions that it can tell of. */
#pragma once

#include "cuda/cupti_api.h"
#include "record/signatures.h"

typedef enum { GRAPH_UNCHANGED, GRAPH_COPIED, GRAPH_UPDATED } GraphChange;

typedef struct {
  /* CUPTI's, or null if the function is left out. */
  const char* name;
  const Signature* _Atomic signature;
  /* It is followed while paused too. */
  bool tracked;
  /* Its stream zero is the calling thread's own. */
  bool per_thread;
  /* It is a query that the options do not ask for by name. */
  bool may_be_dropped;
  /* A GraphChange. */
  uint8_t graph_change;
  /* These two are queries.c's. */
  _Atomic uint8_t query_state;
  _Atomic uint32_t query_calls;
} Callback;

/* More than twice as many as any release has in one domain. The driver's come first, and then the runtime's. */
enum { CALLBACKS_IN_DOMAIN = 2048, CALLBACK_COUNT = 2 * CALLBACKS_IN_DOMAIN };

extern Callback callbacks[CALLBACK_COUNT];

/* Returns null for a function that is left out. */
static inline Callback* callback_of(uint32_t domain, uint32_t id) {
  if ((domain != DOMAIN_DRIVER && domain != DOMAIN_RUNTIME) || id >= CALLBACKS_IN_DOMAIN) return NULL;
  Callback* callback = &callbacks[(domain - DOMAIN_DRIVER) * CALLBACKS_IN_DOMAIN + id];
  return callback->name ? callback : NULL;
}

/* Subscribes with only those callbacks on that a paused trace needs. Returns CUPTI's result. */
int callbacks_subscribe(CuptiCallback* handler);

/* Turns the others on. Only the first call does anything. */
void callbacks_watch_all(void);

/* If CUPTI stops watching a function during a call, it never sees the thread return, and gives all its later calls and
 * ops one id. CUPTI asks that one thread at a time does this. */
void callback_switch(const Callback* callback, bool on);
