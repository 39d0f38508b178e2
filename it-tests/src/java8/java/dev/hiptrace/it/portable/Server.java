package dev.hiptrace.it.portable;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.Hiptrace;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Launches as many kernels as each line of its input says, and prints the total so far. */
public final class Server {
  private Server() {}

  public static void main(String[] arguments) throws IOException {
    Gpu gpu = Gpu.open();
    System.out.println("ready");
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    int total = 0;
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      if (line.equals("flush")) {
        Hiptrace.flush();
      } else {
        total += serve(gpu, Integer.parseInt(line));
        System.out.println("total " + total + ".");
      }
    }
  }

  private static int serve(Gpu gpu, int launches) {
    for (int i = 0; i < launches; i++) {
      Gpu.check(gpu.launch()); // each request
    }
    return launches;
  }
}
