package dev.hiptrace.agent.drain;

import dev.hiptrace.agent.messages.Notices;

/**
 * The JDK sets up its network once, with the first file channel, which Chronicle needs. An
 * application that chooses its IP stack later has no way to know that it came too late.
 */
final class NetworkSettings {
  private static final String IPV4 = "java.net.preferIPv4Stack";

  private final boolean atStart = Boolean.getBoolean(IPV4);
  private boolean hasWarned;

  void check(Notices notices) {
    if (!hasWarned && Boolean.getBoolean(IPV4) != atStart) {
      hasWarned = true;
      notices.warn(
          IPV4
              + " was set after tracing began, which may have made the JDK read it; to be sure that it counts, give it with -D.");
    }
  }
}
