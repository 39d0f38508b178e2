package dev.hiptrace.gpu;

import org.jspecify.annotations.Nullable;

/** How two devices are joined. The distance is null where the system does not tell it. */
public record Link(String type, @Nullable Integer numaDistance) {}
