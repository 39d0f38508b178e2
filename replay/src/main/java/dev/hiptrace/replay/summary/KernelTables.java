package dev.hiptrace.replay.summary;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.hiptrace.replay.summary.KernelRuns.Aspect;
import dev.hiptrace.replay.text.Table;
import dev.hiptrace.replay.text.Table.Cell;
import dev.hiptrace.replay.text.Text;
import dev.hiptrace.replay.text.Units;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kernels' times and shapes, and what limits them. */
final class KernelTables {
  private static final String DIFFERS = "*";
  private static final String ESTIMATED = " ~";

  private final List<Summary.Kernel> kernels;
  private final int maxRows;
  private final boolean fullNames;

  KernelTables(List<Summary.Kernel> kernels, int maxRows, boolean fullNames) {
    this.kernels = kernels;
    this.maxRows = maxRows;
    this.fullNames = fullNames;
  }

  Table times() {
    Table table =
        Table.of(
            "Kernels",
            SummaryTables.TIMES + "grid, block, regs, shared, occupancy, Kernel, Java caller",
            kernels,
            maxRows,
            kernel -> {
              List<Cell> cells = new ArrayList<>(SummaryTables.times(kernel.time()));
              cells.addAll(shape(kernel.launch()));
              cells.addAll(names(kernel));
              return cells;
            });
    boolean differ =
        kernels.stream()
            .limit(maxRows)
            .anyMatch(kernel -> kernel.launch() != null && !kernel.launch().differs().isEmpty());
    return table.withNotes(
        differ
            ? List.of(DIFFERS + " differs between launches; this is the longest's.")
            : List.of());
  }

  private static List<Cell> shape(Summary.@Nullable Launch launch) {
    if (launch == null) {
      return Collections.nCopies(Aspect.values().length, Cell.UNKNOWN);
    }
    Long registers = launch.registers();
    long shared = launch.sharedBytes();
    return List.of(
        marked(sizes(launch.grid()), launch, Aspect.GRID),
        marked(sizes(launch.block()), launch, Aspect.BLOCK),
        marked(registers == null ? Cell.UNKNOWN : Cell.count(registers), launch, Aspect.REGISTERS),
        marked(new Cell(Units.bytes(shared), shared), launch, Aspect.SHARED_BYTES),
        marked(Cell.percent(launch.occupancy()), launch, Aspect.OCCUPANCY));
  }

  /** {@code 8x2} for 8, 2 and 1. */
  private static Cell sizes(List<Long> sizes) {
    int shown = sizes.size();
    while (shown > 1 && sizes.get(shown - 1) == 1) {
      shown--;
    }
    return new Cell(
        sizes.stream().limit(shown).map(String::valueOf).collect(joining("x")),
        sizes.stream().mapToDouble(Long::doubleValue).reduce(1, (one, other) -> one * other));
  }

  private static Cell marked(Cell cell, Summary.Launch launch, Aspect aspect) {
    return launch.differs().contains(Text.lowerCamel(aspect))
        ? new Cell(cell.text() + DIFFERS, cell.value())
        : cell;
  }

  /** Has no rows unless the counters were sampled. */
  Table limits() {
    List<Summary.Kernel> judged = kernels.stream().filter(row -> row.limit() != null).toList();
    Table table =
        Table.of(
            "What limits each kernel",
            "total, SMs, DRAM, GB/s, issue, tensor, Limit, Kernel, Java caller",
            judged,
            maxRows,
            kernel -> {
              Summary.Limit limit = requireNonNull(kernel.limit());
              List<Cell> cells = new ArrayList<>(List.of(Cell.time(kernel.time().totalNs())));
              cells.addAll(counters(limit.counters()));
              cells.add(Cell.name(limit.verdict().label() + (limit.estimated() ? ESTIMATED : "")));
              cells.addAll(names(kernel));
              return cells;
            });
    return table.withNotes(
        judged.stream()
            .limit(maxRows)
            .map(Summary.Kernel::limit)
            .filter(Objects::nonNull)
            .flatMap(KernelTables::explanations)
            .distinct()
            .sorted()
            .toList());
  }

  private static Stream<String> explanations(Summary.Limit limit) {
    String estimated =
        ESTIMATED.strip() + " estimated from many samples that it shared with others.";
    return Stream.of(limit.verdict().explanation(), estimated).limit(limit.estimated() ? 2 : 1);
  }

  private static List<Cell> counters(Summary.@Nullable Counters counters) {
    if (counters == null) {
      return Collections.nCopies(5, Cell.UNKNOWN);
    }
    Long rate = counters.dramBytesPerSecond();
    return List.of(
        Cell.percent(counters.smsActive()),
        Cell.percent(counters.dramRead() + counters.dramWrite()),
        Cell.decimal(rate == null ? null : rate.doubleValue() / 1e9),
        Cell.percent(counters.issue()),
        Cell.percent(counters.tensor()));
  }

  private List<Cell> names(Summary.Kernel kernel) {
    return List.of(
        name(kernel.name(), kernel.shortName()), Cell.name(Text.withoutPackage(kernel.caller())));
  }

  Cell name(String name, @Nullable String shortName) {
    return Cell.whole(fullNames || shortName == null ? name : shortName);
  }
}
