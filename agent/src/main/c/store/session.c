#include "store/session.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/settings.h"
#include "store/definitions.h"
#include "store/disk.h"
#include "store/rings.h"
#include "store/state.h"
#include "store/status.h"

static int create_files(int folder) {
  int file = create_file(folder, "status");
  int error = file < 0 ? errno : status_open(file);
  if (error) return error;
  close(file);
  status_lock(openat(folder, "status", O_RDWR | O_CLOEXEC));
  file = create_file(folder, "rings");
  error = file < 0 ? errno : rings_open(file, settings.buffer_chunks);
  if (error) return error;
  /* Last, since it is what makes the folder a trace to readers. */
  file = create_file(folder, "definitions");
  if (file < 0) return errno;
  definitions_open(file);
  return 0;
}

/* A child that native code forks shares the files and their mappings, and must not write its parent's trace. */
static void leave_to_parent(void) {
  trace_abandon();
  status_abandon();
  definitions_abandon();
}

int session_open(const char* folder) {
  const int directory = open(folder, O_DIRECTORY | O_CLOEXEC);
  if (directory < 0) return errno;
  const int error = create_files(directory);
  close(directory);
  pthread_atfork(NULL, NULL, leave_to_parent);
  if (!error) trace_mark_open(folder);
  return error;
}
