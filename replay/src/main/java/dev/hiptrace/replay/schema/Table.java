package dev.hiptrace.replay.schema;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The columns of one kind of row. They take only the rows that the table {@link #holds}. */
public final class Table {
  private final String name;
  private final String objectType;
  private final Class<?> rowClass;
  private final List<Column<Object>> columns;
  private final List<Column<Object>> fields;

  static final class Builder<R> {
    private final Class<R> rowClass;
    private final Set<Column<? super R>> columns = new LinkedHashSet<>();

    private Builder(Class<R> rowClass) {
      this.rowClass = rowClass;
    }

    /** A column that is there already keeps its place. */
    Builder<R> with(Column<? super R> column) {
      columns.add(column);
      return this;
    }

    Builder<R> with(List<? extends Column<? super R>> more) {
      columns.addAll(more);
      return this;
    }

    Table named(String name, String objectType) {
      return new Table(name, objectType, this);
    }

    @SuppressWarnings("unchecked") // A row of another class fails in the column's own cast.
    private List<Column<Object>> without(Column.Place place) {
      return columns.stream()
          .filter(column -> column.place != place)
          .map(column -> (Column<Object>) column)
          .toList();
    }
  }

  private Table(String name, String objectType, Builder<?> builder) {
    this.name = name;
    this.objectType = objectType;
    rowClass = builder.rowClass;
    columns = builder.without(Column.Place.OBJECTS);
    fields = builder.without(Column.Place.TABLES);
  }

  static <R> Builder<R> of(Class<R> rowClass) {
    return new Builder<>(rowClass);
  }

  public String name() {
    return name;
  }

  public List<Column<Object>> columns() {
    return columns;
  }

  public Column<Object> column(String columnName) {
    return columns.stream()
        .filter(column -> column.name().equals(columnName))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("the table " + name + " has no " + columnName));
  }

  /** What a row is called as an object: the {@code type} of a JSON line. */
  public String objectType() {
    return objectType;
  }

  /** What a row has as an object. */
  public List<Column<Object>> fields() {
    return fields;
  }

  public boolean holds(Object row) {
    return rowClass.isInstance(row);
  }

  Class<?> rowClass() {
    return rowClass;
  }
}
