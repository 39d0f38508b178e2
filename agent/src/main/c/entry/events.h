/* The JVM's events. */
#pragma once

/* Called once, after jvm_connect. */
void events_start(void);

void events_record_gc_pauses(void);
