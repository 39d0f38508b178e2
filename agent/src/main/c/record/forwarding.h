/* Hands the probe's ranges and ids to a vendor's tool. Each call is marked as the probe's own, so none comes back. */
#pragma once

#include "record/threads.h"

/* roctx and NVTX have these in common. */
typedef struct {
  int (*push)(const char* name);
  int (*pop)(void);
  uint64_t (*start)(const char* name);
  void (*stop)(uint64_t id);
  void (*mark)(const char* name);
} Annotator;

/* The first one to be offered, or null. */
extern const Annotator* _Atomic other_tool;

void forwarding_offer(const Annotator* annotator);

/* Only while there is another tool. */
void forward_push(const char* name);
void forward_pop(void);
uint64_t forward_start(const char* name);
void forward_stop(uint64_t id);
void forward_mark(const char* name);

/* A tool's stack of external ids. Both functions return zero for success. */
void forwarding_offer_ids(int (*push)(uint64_t id), int (*pop)(uint64_t* last_id));

/* Whether there is such a tool. */
bool forwards_ids(void);

/* Give it the external id of one native call, whose path attribution_prepare has found. */
void forward_id_before_call(const Caller* caller);
void forward_id_after_call(void);
