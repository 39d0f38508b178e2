#include "store/disk.h"

#include <errno.h>
#include <fcntl.h>

int create_file(int folder, const char* name) {
  return openat(folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

int take_blocks(int file, size_t offset, size_t length) {
  int error;
  do error = posix_fallocate(file, (off_t)offset, (off_t)length);
  while (error == EINTR);
  return error;
}
