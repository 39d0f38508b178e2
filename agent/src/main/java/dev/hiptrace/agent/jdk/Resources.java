package dev.hiptrace.agent.jdk;

import dev.hiptrace.instrumentation.Streams;
import java.io.IOException;
import java.io.InputStream;

/** The files in the agent's jar. */
public final class Resources {
  private Resources() {}

  public static byte[] read(String name) throws IOException {
    try (InputStream in = Resources.class.getResourceAsStream("/" + name)) {
      if (in == null) {
        throw new IOException(
            "the agent's jar has no " + name + "; build it on this kind of machine");
      }
      return Streams.readAll(in);
    }
  }
}
