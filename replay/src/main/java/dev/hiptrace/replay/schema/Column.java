package dev.hiptrace.replay.schema;

import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One value of a row. Tables call it {@code begin_ns}; objects, which are JSON lines and
 * Chronicle's messages, call it {@code beginNs}.
 */
public final class Column<R> {
  /** Objects spell out what tables find by a join, and leave out what is seldom so. */
  enum Place {
    TABLES,
    OBJECTS,
    BOTH
  }

  private static final Pattern WORD_START = Pattern.compile("_(.)");

  private final String name;
  private final String fieldName;
  private final Type type;
  private final BiFunction<Source, R, @Nullable Object> value;
  final Place place;

  private Column(
      String name,
      String fieldName,
      Type type,
      Place place,
      BiFunction<Source, R, @Nullable Object> value) {
    this.name = name;
    this.fieldName = fieldName;
    this.type = type;
    this.place = place;
    this.value = value;
  }

  /** The function may give whatever {@link Values#orNull} takes. */
  static <R> Column<R> column(String name, Type type, Function<R, @Nullable Object> value) {
    return inSource(name, type, (source, row) -> value.apply(row));
  }

  /** For a value that also depends on the row's process. */
  static <R> Column<R> inSource(
      String name, Type type, BiFunction<Source, R, @Nullable Object> value) {
    String fieldName =
        WORD_START.matcher(name).replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
    return new Column<>(name, fieldName, type, Place.BOTH, value);
  }

  Column<R> onlyInTables() {
    return new Column<>(name, fieldName, type, Place.TABLES, value);
  }

  Column<R> onlyInObjects() {
    return new Column<>(name, fieldName, type, Place.OBJECTS, value);
  }

  Column<R> asField(String otherName) {
    return new Column<>(name, otherName, type, place, value);
  }

  /** The name in a table. */
  public String name() {
    return name;
  }

  /** The name in an object. */
  public String fieldName() {
    return fieldName;
  }

  public Type type() {
    return type;
  }

  /** Of the class that the {@link #type} names. Null if it is not known, or an empty collection. */
  public @Nullable Object valueOf(Source source, R row) {
    return Values.orNull(value.apply(source, row));
  }

  /** As {@link #valueOf}, but with a list, a map or arguments as JSON text. */
  public @Nullable Object flatValueOf(Source source, R row) {
    Object known = valueOf(source, row);
    return known == null ? null : Values.flatten(type, known);
  }
}
