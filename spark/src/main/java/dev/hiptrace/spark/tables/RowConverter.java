package dev.hiptrace.spark.tables;

import dev.hiptrace.replay.schema.Column;
import dev.hiptrace.replay.schema.Table;
import dev.hiptrace.replay.schema.Type;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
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
  private static final Set<DataType> PRIMITIVE =
      Set.of(DataTypes.LongType, DataTypes.DoubleType, DataTypes.BooleanType);

  /** For the columns whose values Spark cannot take as they are. */
  private final ColumnConverter[] converters;

  RowConverter(Table table, List<String> columns) {
    List<DataType> types = columns.stream().map(name -> typeOf(table.column(name).type())).toList();
    converters =
        IntStream.range(0, types.size())
            .filter(index -> !PRIMITIVE.contains(types.get(index)))
            .mapToObj(index -> new ColumnConverter(index, types.get(index)))
            .toArray(ColumnConverter[]::new);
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

  /** The row keeps the array. */
  InternalRow convert(@Nullable Object[] values) {
    for (ColumnConverter converter : converters) {
      converter.convertIn(values);
    }
    return new GenericInternalRow(values);
  }

  /** Names, ranges and contexts come again and again as the same objects, mostly in a row. */
  private static final class ColumnConverter {
    private static final int MAX_REMEMBERED = 1024;

    /** Shared among tasks, since each takes generating code. */
    private static final Map<DataType, UnsafeProjection> PACKERS = new ConcurrentHashMap<>();

    private final int index;
    private final DataType type;
    private final IdentityHashMap<Object, Object> remembered = new IdentityHashMap<>();
    private @Nullable Object lastValue;
    private @Nullable Object lastResult;

    ColumnConverter(int index, DataType type) {
      this.index = index;
      this.type = type;
    }

    @SuppressWarnings("ReferenceEquality") // An equal value only costs a look-up.
    void convertIn(@Nullable Object[] values) {
      Object value = values[index];
      if (value != null) {
        if (value != lastValue) {
          if (remembered.size() == MAX_REMEMBERED) {
            remembered.clear();
          }
          lastValue = value;
          lastResult = remembered.computeIfAbsent(value, this::pack);
        }
        values[index] = lastResult;
      }
    }

    /** Spark copies a packed map or array into each row at once, and any other item by item. */
    private Object pack(Object value) {
      Object plain = toSpark(value);
      if (plain instanceof UTF8String) {
        return plain;
      }
      UnsafeProjection packer =
          PACKERS.computeIfAbsent(type, key -> UnsafeProjection.create(new DataType[] {key}));
      synchronized (packer) {
        return packer.apply(new GenericInternalRow(new Object[] {plain})).copy().get(0, type);
      }
    }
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
