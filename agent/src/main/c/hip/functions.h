/* What is known of HIP's functions. */
#pragma once

#include "record/signatures.h"

extern const FunctionTable HIP_FUNCTIONS;
