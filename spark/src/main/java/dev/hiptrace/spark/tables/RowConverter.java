package dev.hiptrace.spark.tables;

import dev.hiptrace.replay.schema.Column;
import dev.hiptrace.replay.schema.Table;
import dev.hiptrace.replay.schema.Type;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Puts the schema's types and values into Spark's terms. */
final class RowConverter {
  private static final int MAX_REMEMBERED = 4096;

  /** The columns whose values Spark cannot take as they are. */
  private final int[] converted;

  /** Names, ranges and contexts come again and again as the same objects, mostly in a row. */
  private final IdentityHashMap<Object, Object> remembered = new IdentityHashMap<>();

  private final @Nullable Object[] lastValues;
  private final @Nullable Object[] lastResults;

  RowConverter(Table table, List<String> columns) {
    converted =
        IntStream.range(0, columns.size())
            .filter(i -> isReference(typeOf(table.column(columns.get(i)).type())))
            .toArray();
    lastValues = new Object[columns.size()];
    lastResults = new Object[columns.size()];
  }

  static StructType schemaOf(Table table) {
    StructType schema = new StructType();
    for (Column<?> column : table.columns()) {
      schema = schema.add(column.name(), typeOf(column.type()));
    }
    return schema;
  }

  private static DataType typeOf(Type type) {
    return switch (type) {
      case INTEGER, HANDLE -> DataTypes.LongType;
      case REAL -> DataTypes.DoubleType;
      case BOOLEAN -> DataTypes.BooleanType;
      case TEXT, ARGUMENTS -> DataTypes.StringType;
      case TEXTS -> DataTypes.createArrayType(DataTypes.StringType);
      case INTEGERS -> DataTypes.createArrayType(DataTypes.LongType);
      case TEXT_MAP -> DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType);
    };
  }

  private static boolean isReference(DataType type) {
    return !List.of(DataTypes.LongType, DataTypes.DoubleType, DataTypes.BooleanType).contains(type);
  }

  /** The row keeps the array. */
  @SuppressWarnings("ReferenceEquality") // An equal value only costs a look-up.
  InternalRow convert(@Nullable Object[] values) {
    for (int column : converted) {
      Object value = values[column];
      if (value != null) {
        if (value != lastValues[column]) {
          lastValues[column] = value;
          lastResults[column] = recall(value);
        }
        values[column] = lastResults[column];
      }
    }
    return new GenericInternalRow(values);
  }

  private Object recall(Object value) {
    if (remembered.size() == MAX_REMEMBERED) {
      remembered.clear();
    }
    return remembered.computeIfAbsent(value, RowConverter::toSpark);
  }

  private static Object toSpark(Object value) {
    if (value instanceof String text) {
      return UTF8String.fromString(text);
    }
    if (value instanceof Map<?, ?> map) {
      return new ArrayBasedMapData(array(map.keySet()), array(map.values()));
    }
    return value instanceof List<?> list ? array(list) : value;
  }

  private static ArrayData array(Collection<?> items) {
    return new GenericArrayData(items.stream().map(RowConverter::toSpark).toArray());
  }
}
