/**
 * The bytes of a trace, shared by the agent and the reader. Not API: it may change in any release.
 * The probe's C header repeats these enums, and their ordinals are on disk, so constants are only
 * ever appended.
 */
package dev.hiptrace.trace.encoding;
