package dev.hiptrace.replay.instances;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.hiptrace.replay.text.Text;

/** What a moment of an instance's time went on. Where several hold, the first counts. */
public enum Part {
  /** One of its ops was running. */
  GPU("GPU time"),
  WAITING_FOR_GPU("waiting for GPU"),
  GC("GC"),
  LOCKS("locks"),
  HOST("host code"),
  /** No thread had its context or id, as while its task waited in a pool's queue. */
  BETWEEN("between");

  private final String words;

  Part(String words) {
    this.words = words;
  }

  String words() {
    return words;
  }

  @JsonValue
  public String id() {
    return Text.lowerCamel(this);
  }
}
