package dev.hiptrace.gpu;

/** The extent of a grid, in blocks, or of a block, in threads. */
public record Dim(int x, int y) {}
