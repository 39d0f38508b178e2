package dev.hiptrace.agent.options;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Matches what people type to a list of valid words. */
final class Spelling {
  private Spelling() {}

  /** Returns the valid word that differs only in case, dashes and underscores, or null. */
  static @Nullable String match(String typed, List<String> valid) {
    for (String word : valid) {
      if (plain(word).equals(plain(typed))) {
        return word;
      }
    }
    return null;
  }

  static String nearest(String typed, List<String> valid) {
    String nearest = valid.get(0);
    for (String word : valid) {
      nearest = remoteness(typed, word) < remoteness(typed, nearest) ? word : nearest;
    }
    return nearest;
  }

  private static int remoteness(String typed, String word) {
    String a = plain(typed);
    String b = plain(word);
    return a.length() > 2 && (a.startsWith(b) || b.startsWith(a)) ? 0 : editDistance(a, b);
  }

  private static String plain(String word) {
    return word.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
  }

  private static int editDistance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
        } else {
          int replaced = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
          cost[i][j] = Math.min(replaced, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
