package dev.hiptrace.trace.encoding;

/**
 * What an entry of the {@code definitions} file holds. An entry is two 32-bit numbers and a text;
 * properties are texts of the form {@code key NUL value NUL ...}.
 */
public enum DefinitionKind {
  /** Text that the runtime or the agent gave. */
  NAME,
  /** Text that the application gave; capped apart, so that it cannot crowd out kernels' names. */
  LABEL,
  /** The line or zero, nothing, and {@code class NUL method}. */
  FRAME,
  /** The path of the caller or zero, and the innermost frame. */
  PATH,
  /** The enclosing ranges or zero, and the innermost range's name. */
  RANGES,
  /** A line that {@code Signature} parses. */
  SIGNATURE,
  PROCESS,
  RUNTIME,
  DEVICE,
  NOTICE
}
