package dev.hiptrace.it.samples;

import java.io.IOException;
import java.util.Arrays;

/** Samples cost less than processes differ by, so one process has spells with and without them. */
public final class Spells {
  /** Switches the sampler, works for a while, and returns the time of one step. */
  public interface Spell {
    double stepNs(long on) throws IOException;
  }

  /** How many percent longer a step takes with samples. */
  public final double percent;

  public final double standardError;

  /** Every other pair begins with samples, so that a drift counts for neither. */
  public Spells(int pairs, Spell spell) throws IOException {
    double[] percents = new double[pairs];
    for (int pair = 0; pair < pairs; pair++) {
      double[] ns = new double[2];
      for (int half = 0; half < 2; half++) {
        int on = (pair + half) % 2;
        ns[on] = spell.stepNs(on);
      }
      // The mean of plain ratios would rise with the noise, even if samples cost nothing.
      percents[pair] = 100 * Math.log(ns[1] / ns[0]);
    }
    double mean = Arrays.stream(percents).sum() / pairs;
    double squares = Arrays.stream(percents).map(one -> (one - mean) * (one - mean)).sum();
    percent = mean;
    standardError = Math.sqrt(squares / (pairs - 1) / pairs);
  }
}
