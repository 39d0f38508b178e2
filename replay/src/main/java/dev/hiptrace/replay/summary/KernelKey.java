package dev.hiptrace.replay.summary;

/** A row of the kernel tables: a demangled name and the Java line that launched it. */
record KernelKey(String name, String caller) {}
