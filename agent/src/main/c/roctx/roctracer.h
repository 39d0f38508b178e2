/* An application's own roctracer, which is given an external id for each call. */
#pragma once

#include "record/backend.h"

extern const Backend ROCTRACER;
