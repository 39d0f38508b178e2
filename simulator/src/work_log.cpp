#include "work_log.h"

#include <fcntl.h>

#include <cerrno>

#include "common.h"

namespace {

int openLog() {
  const char* path = std::getenv("HSASIM_WORK_LOG");
  if (!path || !*path) return -1;
  const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
  if (file < 0) {
    std::fprintf(stderr, "hsasim: cannot write HSASIM_WORK_LOG, %s: %s\n", path, std::strerror(errno));
    std::_Exit(1);
  }
  return file;
}

}  // namespace

void hsasim::logWork(std::string_view name) {
  static const int file = openLog();
  if (file >= 0) dprintf(file, "%.*s\n", static_cast<int>(name.size()), name.data());
}
