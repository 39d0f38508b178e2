/* Which files the process has open. That shows whether a driver is in use, without a call to its library. */
#pragma once

/* Whether the path of an open file holds one of the texts, which end with NULL. It takes time for each open file. */
bool open_files_include(const char* const* texts);
