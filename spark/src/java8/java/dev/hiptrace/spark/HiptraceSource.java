package dev.hiptrace.spark;

import java.lang.reflect.InvocationTargetException;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The data source {@code hiptrace}. Spark loads this class to look for any format, on any JDK, so
 * the classes that need Java 17 are loaded by name.
 */
public final class HiptraceSource implements TableProvider, DataSourceRegister {
  @Override
  public String shortName() {
    return "hiptrace";
  }

  @Override
  @SuppressWarnings("deprecation") // Spark has no public way from columns to a schema.
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return open(options).schema();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return open(new CaseInsensitiveStringMap(options));
  }

  private static Table open(CaseInsensitiveStringMap options) {
    try {
      return Class.forName("dev.hiptrace.spark.tables.TraceTable")
          .asSubclass(Table.class)
          .getConstructor(CaseInsensitiveStringMap.class)
          .newInstance(options);
    } catch (UnsupportedClassVersionError e) {
      throw new UnsupportedOperationException(
          "hiptrace: the data source needs Spark on JDK 17 or later, and this is JDK "
              + System.getProperty("java.specification.version"),
          e);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException
          ? (RuntimeException) e.getCause()
          : new IllegalStateException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("hiptrace: the jar hiptrace-spark is incomplete", e);
    }
  }
}
