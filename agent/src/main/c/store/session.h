/* Opens a trace's files. */
#pragma once

/* Returns zero or an errno. */
int session_open(const char* folder);
