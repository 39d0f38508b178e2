/* Keeps the JVM's signals from breaking HIP's first compilation. */
#pragma once

/* Called once HIP is initialised. */
void hip_compiler_warm_up(void);
