package dev.hiptrace.tools;

import java.io.PrintWriter;

/** What a tool found. Its record components are the fields of the JSON output. */
interface Report {
  void print(PrintWriter out);

  static void printHeading(PrintWriter out, String runtime, boolean simulated) {
    out.println(
        runtime
            + (simulated ? " on simulated GPUs: these figures say nothing about hardware" : ""));
  }
}
