/* roctracer's two functions for external ids, which print what they are given. */
#include <stdint.h>
#include <stdio.h>

int roctracer_activity_push_external_correlation_id(uint64_t id) { return dprintf(1, "push %lu\n", id) < 0; }

int roctracer_activity_pop_external_correlation_id(uint64_t* last) { return (void)last, dprintf(1, "pop\n") < 0; }
