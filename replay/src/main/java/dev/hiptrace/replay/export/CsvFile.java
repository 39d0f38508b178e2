package dev.hiptrace.replay.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.replay.schema.Values;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;

/** One CSV file whose texts no spreadsheet takes for a formula. */
final class CsvFile implements Closeable {
  private static final CSVFormat FORMAT = CSVFormat.RFC4180;
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private final Writer out;
  private final StringBuilder line = new StringBuilder();

  /** The columns have commas between them. */
  CsvFile(Path file, String columns) throws IOException {
    out = new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(file), UTF_8), 1 << 16);
    out.write(columns + "\n");
  }

  /** A null, or an empty optional, is an empty cell. */
  void row(@Nullable Object... values) {
    try {
      line.setLength(0);
      for (int i = 0; i < values.length; i++) {
        FORMAT.print(cell(values[i]), line, i == 0);
      }
      out.append(line.append('\n'));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable Object cell(@Nullable Object value) {
    Object known = Values.orNull(value);
    if (known instanceof String text && !text.isBlank()) {
      boolean isFormula =
          FORMULA_STARTS.indexOf(text.charAt(0)) >= 0
              || FORMULA_STARTS.indexOf(text.stripLeading().charAt(0)) >= 0;
      return isFormula ? "'" + text : text;
    }
    return known;
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
