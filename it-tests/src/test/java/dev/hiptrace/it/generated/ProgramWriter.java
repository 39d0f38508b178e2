package dev.hiptrace.it.generated;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * Writes a Java program whose methods reach HIP in random ways, each of which has fooled a tracer.
 */
final class ProgramWriter {
  private static final int LEVELS = 4;
  private static final int METHODS_A_LEVEL = 4;

  /**
   * Each {@code $} becomes a call one level down, and {@code #} a number for this statement's own
   * classes.
   */
  private static final List<Shape> SHAPES =
      List.of(
          new Shape("$;", ""),
          new Shape("int v# = dice.late() ? $ : $;", ""),
          new Shape("if (dice.half())\n$;\nelse\n$;", ""),
          new Shape(
              "Object v# = dice.late() ? new Sub#(dice) : new Base#(dice, 0);",
              """
              static class Base# { Base#(Dice dice, int unused) { $; } }
              static class Sub# extends Base# { Sub#(Dice dice) { super(dice, $); } }
              """),
          new Shape(
              "String.valueOf(new Text#(dice));\nif (dice.late())\n(\"a\" + new Text#(dice)).length();",
              "static class Text# { Dice dice; Text#(Dice d) { dice = d; } public String toString() { return \"\" + $; } }"),
          new Shape(
              "(dice.late() ? new Vector<>(Arrays.asList(1)) : new ArrayList<>(Arrays.asList(1))).forEach(v# -> $);",
              ""),
          new Shape("new HashMap<Integer, Integer>().computeIfAbsent(1, v# -> $);", ""),
          new Shape("Optional.of(1).map(v# -> dice.late() ? $ : $);", ""),
          new Shape(
              "try {\nfail#(dice);\n} catch (IllegalStateException e#) {\n$;\n}",
              "static void fail#(Dice dice) { $; if (dice.half()) throw new IllegalStateException(); }"),
          new Shape(
              "(dice.late() ? new Wrapper#() : new Plain#()).apply(dice);",
              """
              static class Plain# implements Layer { public int apply(Dice dice) { return $; } }
              static class Wrapper# implements Layer { public int apply(Dice dice) { return new Plain#().apply(dice); } }
              """),
          new Shape("Leaves.callBack(() -> $);", ""),
          new Shape(
              "again#(dice, dice.late() ? 2 : 0);",
              "static synchronized int again#(Dice dice, int depth) { return depth > 0 ? again#(dice, depth - 1) : $; }"));

  private record Shape(String statement, String members) {}

  private final Random random;
  private final List<String> leaves =
      new ArrayList<>(
          List.of("Leaves.left(Truth.tag(\"left\"))", "Leaves.right(Truth.tag(\"right\"))"));
  private final StringBuilder members = new StringBuilder();
  private final Deque<Shape> unused = new ArrayDeque<>();
  private int statements;

  ProgramWriter(long seed, boolean usesFfm) {
    random = new Random(seed);
    if (usesFfm) {
      leaves.add("ffm()");
      members.append(
          """
          static final java.lang.invoke.MethodHandle FILL = dev.hiptrace.it.generated.FfmLeaf.FILL;
          static int ffm() {
            try { return (int) FILL.invokeExact(0L, Truth.tag(""), 0L); } catch (Throwable e) { throw new Error(e); }
          }
          """);
    }
  }

  String write() throws IOException {
    for (int method = 0; method < LEVELS * METHODS_A_LEVEL; method++) {
      int level = method / METHODS_A_LEVEL;
      // Nothing calls the other methods of the first level.
      if (method == 0 || level > 0) {
        String body = statement(level) + statement(level);
        members.append("static int m%d(Dice dice) {\n%sreturn 0;\n}\n".formatted(method, body));
      }
    }
    try (InputStream template =
        ProgramWriter.class.getResourceAsStream("Generated.java.template")) {
      return new String(template.readAllBytes(), UTF_8).replace("MEMBERS", members);
    }
  }

  /** Every shape is used before any comes again. */
  private String statement(int level) {
    if (unused.isEmpty()) {
      List<Shape> shuffled = new ArrayList<>(SHAPES);
      Collections.shuffle(shuffled, random);
      unused.addAll(shuffled);
    }
    Shape shape = unused.pop();
    statements++;
    members.append(fill(shape.members(), level));
    return fill(shape.statement(), level);
  }

  private String fill(String text, int level) {
    return Pattern.compile("\\$")
            .matcher(text.replace("#", "" + statements))
            .replaceAll(_ -> call(level + 1))
        + "\n";
  }

  private String call(int level) {
    return level == LEVELS || (level > 1 && random.nextInt(3) == 0)
        ? "dice.count(" + leaves.get(random.nextInt(leaves.size())) + ")"
        : "m" + (level * METHODS_A_LEVEL + random.nextInt(METHODS_A_LEVEL)) + "(dice)";
  }
}
