/* Keeps the probe's threads out of the runtimes while the process's exit handlers take those apart. Java's threads run
 * on meanwhile if native code has called exit. */
#pragma once

/* Has the gate closed before every exit handler that exists by now. A runtime adds handlers as it loads, as it starts
 * and as its parts are first used, so call this again after each. */
void exit_gate_arm(void);

/* Returns false once the process is exiting. Otherwise the exit waits a short time for exit_gate_leave. */
bool exit_gate_enter(void);
void exit_gate_leave(void);

/* For a thread inside the gate that repeats its calls, and must then stop. */
bool exit_gate_is_closed(void);
