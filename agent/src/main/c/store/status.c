#include "store/status.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "store/disk.h"
#include "store/format.h"

static _Atomic uint64_t* _Atomic status;
static int locked_file = -1;

int status_open(int file) {
  const int error = take_blocks(file, 0, LAYOUT_STATUS_BYTES);
  if (error) return error;
  void* words = mmap(NULL, LAYOUT_STATUS_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (words == MAP_FAILED) return errno;
  status = words;
  status_set(STATUS_VERSION, LAYOUT_VERSION);
  status_set(STATUS_START_NS, now_ns());
  status_set(STATUS_LAST_SEEN_NS, now_ns());
  status_set(STATUS_MAGIC, LAYOUT_MAGIC);
  return 0;
}

void status_lock(int file) {
  locked_file = file;
  fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK, .l_len = 1});
}

void status_abandon(void) {
  status = NULL;
  close(locked_file);
  locked_file = -1;
}

void status_set(StatusWord word, uint64_t value) {
  if (status) status[word] = value;
}

FEW_CALLS void status_add(StatusWord word, uint64_t count) {
  if (status) status[word] += count;
}

FEW_CALLS void status_left_out(StatusWord what) { status_add(what, 1); }

uint64_t status_get(StatusWord word) { return status ? status[word] : 0; }
