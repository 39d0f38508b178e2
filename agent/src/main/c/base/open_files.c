#include "base/open_files.h"

#include <dirent.h>
#include <unistd.h>

bool open_files_include(const char* const* texts) {
  DIR* files = opendir("/proc/self/fd");
  if (!files) return false;
  bool found = false;
  for (const struct dirent* file; !found && (file = readdir(files));) {
    char path[64] = "";
    if (readlinkat(dirfd(files), file->d_name, path, sizeof path - 1) < 0) continue;
    for (const char* const* text = texts; *text; text++) found |= strstr(path, *text) != NULL;
  }
  closedir(files);
  return found;
}
