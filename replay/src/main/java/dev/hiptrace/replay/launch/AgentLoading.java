package dev.hiptrace.replay.launch;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.util.Optional;

/** The one class that needs the module {@code jdk.attach}. Without it, this class cannot load. */
final class AgentLoading {
  private AgentLoading() {}

  /** Returns the JDK's complaint, if it has one. */
  static Optional<String> load(long pid, String jar, String request) throws IOException {
    try {
      VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
      try {
        jvm.loadAgent(jar, request);
      } finally {
        jvm.detach();
      }
      return Optional.empty();
    } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
