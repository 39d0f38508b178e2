/* Finds which way a copy goes. The runtimes go by where the pointers lie and not by what the call says, so this does
 * too. */
#pragma once

#include "record/call.h"

/* Sets the call's direction, the devices at its ends, and whether the host's side is pageable, as far as is known. */
void copy_describe(Call* call);
