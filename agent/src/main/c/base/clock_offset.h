/* What to add to a runtime's clock to get the trace's. */
#pragma once

/* Measures again. The offset is kept as long as a reading agrees with it, so that a slow reading adds no noise. */
void clock_offset_measure(_Atomic int64_t* offset_ns, uint64_t (*other_now_ns)(void));
