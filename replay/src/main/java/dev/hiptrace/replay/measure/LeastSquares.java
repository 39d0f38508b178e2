package dev.hiptrace.replay.measure;

/** Fits several quantities at once, each as a weighted sum of the same terms. */
public final class LeastSquares {
  /** Keeps terms that cannot be told apart from dividing by zero. Their errors come out huge. */
  private static final double RIDGE = 1e-9;

  private final int terms;

  /** Sums of products, of the terms and then of the quantities, until {@link #solve}. */
  private final double[][] table;

  private long observations;
  private int termsSeen;

  public LeastSquares(int terms, int quantities) {
    this.terms = terms;
    table = new double[terms + quantities][terms + quantities];
  }

  /** An observation in which the terms that are not listed are zero. None may be listed twice. */
  public void add(int[] listed, double[] values, double[] quantities) {
    observations++;
    for (int i = 0; i < listed.length; i++) {
      double[] row = table[listed[i]];
      for (int j = 0; j < listed.length; j++) {
        row[listed[j]] += values[i] * values[j];
      }
      for (int q = 0; q < quantities.length; q++) {
        row[terms + q] += values[i] * quantities[q];
        table[terms + q][listed[i]] = row[terms + q];
      }
    }
    for (int q = 0; q < quantities.length; q++) {
      table[terms + q][terms + q] += quantities[q] * quantities[q];
    }
  }

  /**
   * Call once, after all observations. Sweeping each term leaves the weights where its products
   * with the quantities were, the inverse among the terms, and on the rest of the diagonal the sums
   * of squared residuals.
   */
  public void solve() {
    for (int term = 0; term < terms; term++) {
      termsSeen += table[term][term] > 0 ? 1 : 0;
      table[term][term] += RIDGE;
    }
    for (int term = 0; term < terms; term++) {
      sweep(term);
    }
  }

  private void sweep(int term) {
    double[] pivotRow = table[term];
    double pivot = Math.max(pivotRow[term], RIDGE);
    pivotRow[term] = 1;
    for (int column = 0; column < table.length; column++) {
      pivotRow[column] /= pivot;
    }
    for (int index = 0; index < table.length; index++) {
      double[] row = table[index];
      if (index != term) {
        double factor = row[term];
        row[term] = 0;
        for (int column = 0; column < table.length; column++) {
          row[column] -= factor * pivotRow[column];
        }
      }
    }
  }

  public double weight(int term, int quantity) {
    return table[term][terms + quantity];
  }

  /** The standard error of a weight, if one observation is off by no less than {@code minNoise}. */
  public double error(int term, int quantity, double minNoise) {
    if (observations <= termsSeen) {
      return Double.POSITIVE_INFINITY;
    }
    double noise = table[terms + quantity][terms + quantity] / (double) (observations - termsSeen);
    return Math.sqrt(Math.max(noise, minNoise * minNoise) * table[term][term]);
  }
}
