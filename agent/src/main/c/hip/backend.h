/* The HIP back end. */
#pragma once

#include "record/backend.h"

extern const Backend HIP;
