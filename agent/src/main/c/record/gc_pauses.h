/* The whole JVM waits while a GC is reported, so a pause is only noted then, with no lock and no file, and written
 * later. */
#pragma once

/* One thread at a time. */
void gc_pause_begins(void);
void gc_pause_ends(void);

/* How many have been noted. Any thread may call. */
uint64_t gc_pauses_ended(void);

/* Writes those that have been noted. One thread at a time. */
void gc_pauses_write(void);
