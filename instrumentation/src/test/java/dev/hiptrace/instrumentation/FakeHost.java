package dev.hiptrace.instrumentation;

import java.util.ArrayList;
import java.util.List;

/** An agent that only listens. */
final class FakeHost implements Transformer.Host {
  final List<String> notices = new ArrayList<>();
  final List<String> ranges = new ArrayList<>();
  boolean probeLoaded;
  boolean allowsScopes = true;
  int classChanges;

  @Override
  public boolean loadProbe() {
    probeLoaded = true;
    return true;
  }

  @Override
  public boolean allowsScopes() {
    return loadProbe() && allowsScopes;
  }

  @Override
  public void classWillChange() {
    classChanges++;
  }

  @Override
  public void mapInlinedLines(String className, String map) {
    notices.add("inlined " + map);
  }

  @Override
  public void notice(String text) {
    notices.add(text);
  }

  @Override
  public void warn(String text) {
    notices.add("aloud: " + text);
  }

  @Override
  public void time(int method, String className, String methodName, String name, String group) {
    ranges.add(methodName + (group == null ? "" : " as " + name));
  }
}
