/* Which of the application's platform threads are using a CPU. One thread at a time, outside its own local frames. */
#pragma once

#include <jvmti.h>

typedef struct {
  jthread thread;
  uint64_t id;
  /* Its CPU time, and when that was read. */
  uint64_t cpu_ns, read_ns;
  /* It has been busy from the one time, and was last found so at the other. Zero if it is not busy. */
  uint64_t busy_since_ns, busy_ns;
  /* Words that the visitor may keep with the thread. */
  uint64_t seen_ns, seen_cpu_ns;
} Resident;

/* Takes in threads that have started, and reads the CPU time of a few, so that a call's cost does not grow with them.
 */
void census_update(JNIEnv* jni, uint64_t time_ns);

/* Visits the busy threads, from where the last round left off, until `visit` has returned true this many times. */
void census_visit_busy(JNIEnv* jni, bool (*visit)(JNIEnv* jni, Resident* resident), unsigned times);

/* Lets go of the threads, so that those that end can be collected. */
void census_clear(JNIEnv* jni);
