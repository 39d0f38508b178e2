package dev.hiptrace.replay.instances;

import static java.util.Objects.requireNonNull;

import dev.hiptrace.replay.measure.Durations;
import dev.hiptrace.replay.text.RangeNames;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Sorts instances into kinds by name. Names that differ only in a counter are one kind. */
final class Kinds {
  /** Of stems, and of names. */
  private static final int MAX_KINDS = 5000;

  /** More names with one stem are no model's layers. */
  private static final int FEW_NAMES = 32;

  /** The names with one stem. Whether they are one kind is known only at the end. */
  private final class Family {
    final Kind whole;
    final Map<String, Kind> byName = new HashMap<>();
    boolean overflowed;

    Family(String stem) {
      whole = new Kind(stem, budget);
    }

    boolean isOneKind() {
      return overflowed || (byName.size() > 1 && whole.count() < 2L * byName.size());
    }
  }

  private final Durations.Budget budget;
  private final Map<String, Family> byStem = new HashMap<>();

  /** The names that have a kind of their own so far. */
  private final Map<String, Family> byName = new HashMap<>();

  /** The same trace gives the same answer each time. */
  private final Random random = new Random(1);

  Kinds(Durations.Budget budget) {
    this.budget = budget;
  }

  void add(String name, Instance instance) {
    Family family = familyOf(name);
    family.whole.add(instance, random);
    if (!family.overflowed && !family.byName.containsKey(name)) {
      admit(name, family);
    }
    Kind own = family.byName.get(name);
    if (own != null) {
      own.add(instance, random);
    }
  }

  private Family familyOf(String name) {
    Family known = byName.get(name);
    if (known != null) {
      return known;
    }
    String stem = RangeNames.stem(name);
    boolean fits = byStem.size() < MAX_KINDS || byStem.containsKey(stem);
    return byStem.computeIfAbsent(fits ? stem : "(others)", Family::new);
  }

  private void admit(String name, Family family) {
    family.overflowed =
        family.byName.size() == FEW_NAMES
            || byName.size() == MAX_KINDS
            || RangeNames.isOperator(name);
    if (family.overflowed) {
      family.byName.keySet().forEach(byName::remove);
      family.byName.clear();
    } else {
      family.byName.put(name, new Kind(name, budget));
      byName.put(name, family);
    }
  }

  /** Of a name that was added. Ask once all have been. */
  Kind of(String name) {
    Family family = familyOf(name);
    return family.isOneKind() ? family.whole : requireNonNull(family.byName.get(name));
  }

  Stream<Kind> all() {
    return byStem.values().stream()
        .flatMap(
            family ->
                family.isOneKind() ? Stream.of(family.whole) : family.byName.values().stream());
  }
}
