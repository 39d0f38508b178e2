/**
 * Reads traces. Start at {@link dev.hiptrace.trace.Trace}. Times are nanoseconds on the traced
 * host's {@code CLOCK_BOOTTIME}. Later releases may add record types and enum constants.
 */
package dev.hiptrace.trace;
