/**
 * A small FFM binding that speaks HIP or CUDA, for the examples and the device tools. It is not
 * part of hiptrace's public API.
 */
package dev.hiptrace.gpu;
