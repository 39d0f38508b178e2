package dev.hiptrace.replay.live;

/** The costs of a whole job in some time, by the names of ops and of callers. */
record Ranking(Costs<String> ops, Costs<String> callers) {
  Ranking() {
    this(new Costs<>(), new Costs<>());
  }

  void addTo(Ranking sum) {
    ops.addTo(sum.ops, name -> name);
    callers.addTo(sum.callers, name -> name);
  }
}
