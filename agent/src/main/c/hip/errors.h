/* A thread's errors in HIP. HIP tells a tracer no result, and each function that reads an error also changes one, so
 * the probe reads them where HIP keeps them. */
#pragma once

/* Finds that place in this thread's copy of HIP. It starts HIP, and leaves the thread's errors as they were. */
void hip_errors_find(void);

/* What hipGetLastError and hipExtGetLastError would return on this thread. Null if the place is not known. */
int* hip_last_error(void);
int* hip_call_error(void);

typedef struct {
  bool outer;
  int last_error, call_error;
} HipOwnCall;

/* Bracket the probe's own calls on a thread of the application's, which are neither recorded nor seen in its errors. */
HipOwnCall hip_own_call_begin(void);
void hip_own_call_end(HipOwnCall before);

/* Some calls return a result without storing it. A mark in its place, for the length of the call, tells them apart. */
typedef struct {
  int* place;
  int before;
} HipResultWatch;

HipResultWatch hip_watch_result(void);

/* Takes the mark away, if it is still there. Returns whether the call stored a result. */
bool hip_read_result(HipResultWatch* watch, int* result);
