package dev.hiptrace.replay.job;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Words a trace's notices as caveats. */
final class NoticeLines {
  /** The probe writes one each time that it gives up more queries. */
  private static final Pattern ABOUT_QUERIES =
      Pattern.compile("(from \\S+ s on), these queries are not followed[^:]*: (.*)");

  private NoticeLines() {}

  static List<String> of(List<String> notices) {
    List<StringBuilder> lines = new ArrayList<>();
    StringBuilder aboutQueries = null;
    for (String notice : notices) {
      Matcher queries = ABOUT_QUERIES.matcher(notice);
      if (queries.matches() && aboutQueries != null) {
        aboutQueries.append("; ").append(queries.group(1)).append(", ").append(queries.group(2));
        continue;
      }
      StringBuilder line = new StringBuilder("Notice: ").append(notice);
      lines.add(line);
      if (queries.matches()) {
        aboutQueries = line;
      }
    }
    return lines.stream().map(StringBuilder::toString).toList();
  }
}
