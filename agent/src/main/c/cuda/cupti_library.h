/* The copy of CUPTI that the probe uses. */
#pragma once

#include "cuda/cupti_api.h"

extern CuptiFunctions cupti;

/* Loads CUPTI and fills `cupti`. Returns the library, or else says why not and returns null. */
void* cupti_load(int driver_version);

const char* cupti_error(int result);
