/* The probe as NVTX's tool: it records the application's ranges and marks. */
#pragma once

#include "record/backend.h"

extern const Backend NVTX;
