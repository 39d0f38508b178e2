/* Writes what a thread still has open when it ends. */
#pragma once

#include "record/threads.h"

/* Called on that thread. It frees the state. */
void thread_end(AppThread* thread);
