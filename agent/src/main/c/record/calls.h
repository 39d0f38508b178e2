/* One API call from its begin to its record, for any vendor. */
#pragma once

#include "record/call.h"
#include "record/carriers.h"
#include "record/memo.h"
#include "record/signatures.h"
#include "record/threads.h"

/* Starts the carrier's call. */
Call* call_begin(const Caller* caller, const Signature* signature);

/* The path of the call that the thread is in, whether or not that is traced. */
Attribution call_site(const Caller* caller);

/* `arguments` is the runtime's structure. */
void call_read_arguments(Call* call, const void* arguments);

/* The runtime is about to return. The result may come later. */
void call_return(Call* call, const void* arguments);

void call_set_result(Call* call, int result);

/* Writes the record. */
void call_finish(Carrier* carrier);

/* Writes the record of a call whose result will not come. */
void call_abandon(Carrier* carrier);
