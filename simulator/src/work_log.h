// The file that HSASIM_WORK_LOG names, which tells a test what the GPUs really did.
#pragma once

#include <string_view>

namespace hsasim {

// Appends a line, if there is such a file.
void logWork(std::string_view name);

}  // namespace hsasim
