/* The thread that takes samples. It asks the JVM for stacks, and handles no signal. */
#pragma once

/* Called once, on a Java thread, after the trace has been opened. */
void sampler_start(void);

/* For benchmarks, which compare short spells with and without it in one process. */
void sampler_switch(bool on);

/* For good, as the JVM dies. */
void sampler_stop(void);
