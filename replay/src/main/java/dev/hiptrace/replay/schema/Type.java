package dev.hiptrace.replay.schema;

/** What a column holds, and so the class of its values. */
public enum Type {
  /** A {@code Long}. */
  INTEGER,
  /** A {@code Long} whose 64 bits are an id. JSON shows it unsigned, which SQL cannot. */
  HANDLE,
  /** A {@code Double}. */
  REAL,
  /** A {@code Boolean}. */
  BOOLEAN,
  /** A {@code String}. */
  TEXT,
  /** A {@code List<String>}. */
  TEXTS,
  /** A {@code List<Long>}. No table has such a column. */
  INTEGERS,
  /** A {@code Map<String, String>}. */
  TEXT_MAP,
  /** A {@code List<ApiCall.Argument>}, which a table holds as the text of a JSON object. */
  ARGUMENTS
}
