/* AMD's kernel compiler takes SIGSEGV over in its first run, and fails if the JVM raises one meanwhile. */
#pragma once

bool compiler_has_signal(void);
