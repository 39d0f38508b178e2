package dev.hiptrace.trace;

/** Anything that {@link Trace#read} delivers. A switch over these needs a default branch. */
public sealed interface TraceRecord permits TimedRecord, Lost, Notice {}
