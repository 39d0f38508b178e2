package dev.hiptrace.it.command;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hiptrace.it.harness.Build;
import dev.hiptrace.it.harness.Output;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** What the built product offers to other people's code and scripts, one line for each thing. */
public final class Surface {
  private static final Pattern API_CLASS =
      Pattern.compile("dev/hiptrace/(trace/|examples/)?[\\w$]+\\.class");
  private static final Pattern COMMAND = Pattern.compile("(?m)^  ([a-z][a-z-]+)  ");
  private static final Pattern OPTION =
      Pattern.compile("(?m)^(?:  (-\\w)|    )(?:(?:, |  )(--[\\w-]+))?(=)?");

  private static final List<String> JSON_COMMANDS =
      List.of(
          "summary --format json JOB",
          "findings --format json JOB",
          "diff --format json JOB/stored JOB",
          "replay --format jsonl JOB",
          "topology --format json",
          "bandwidth --format json -s 0 -d 1 -m 1KB",
          "latency --format json 2");

  private Surface() {}

  /**
   * Writes a release's lists into a folder. The property {@code hiptrace.root} names the checkout
   * in which that release is built.
   */
  public static void main(String[] arguments) throws Exception {
    Path lists = Path.of(arguments[0]);
    Files.write(lists.resolve("classes.txt"), classes());
    Files.write(lists.resolve("flags.txt"), flags());
    Files.write(
        lists.resolve("json.txt"), jsonFields(Samples.job(Files.createTempDirectory("job"))));
  }

  /** The public classes, with their supertypes and the members that they declare or inherit. */
  static Set<String> classes() throws IOException, ClassNotFoundException {
    List<URL> urls = new ArrayList<>();
    List<String> entries = new ArrayList<>();
    try (Stream<Path> jars = Files.list(Build.DIST.resolve("lib/cli"))) {
      for (Path jar : jars.toList()) {
        urls.add(jar.toUri().toURL());
        try (ZipFile zip = new ZipFile(jar.toFile())) {
          zip.stream()
              .map(ZipEntry::getName)
              .filter(API_CLASS.asMatchPredicate())
              .forEach(entries::add);
        }
      }
    }
    Set<String> lines = new TreeSet<>();
    try (URLClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      for (String entry : entries) {
        Class<?> type = loader.loadClass(entry.replace(".class", "").replace('/', '.'));
        if (Modifier.isPublic(type.getModifiers())
            && Modifier.isPublic(type.getNestHost().getModifiers())) {
          facts(type).forEach(fact -> lines.add(type.getName() + " " + fact));
        }
      }
    }
    return lines;
  }

  private static List<String> facts(Class<?> type) {
    List<String> facts = new ArrayList<>(List.of(type.isInterface() ? "interface" : "class"));
    supertypes(type)
        .filter(parent -> parent != Object.class && Modifier.isPublic(parent.getModifiers()))
        .forEach(parent -> facts.add("is " + parent.getName()));
    Stream.of(type.getConstructors())
        .forEach(constructor -> facts.add("new" + parameters(constructor)));
    for (Field field : type.getFields()) {
      facts.add(
          field.getName()
              + ": "
              + staticOrNot(field.getModifiers())
              + field.getGenericType().getTypeName());
    }
    for (Method method : type.getMethods()) {
      if (method.getDeclaringClass().getName().startsWith("dev.hiptrace.")) {
        facts.add(
            method.getName()
                + parameters(method)
                + ": "
                + staticOrNot(method.getModifiers())
                + method.getGenericReturnType().getTypeName());
      }
    }
    return facts;
  }

  private static Stream<Class<?>> supertypes(Class<?> type) {
    return Stream.<Class<?>>concat(
            Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .flatMap(
            parent ->
                parent.getName().startsWith("java.")
                    ? Stream.of(parent)
                    : Stream.concat(Stream.of(parent), supertypes(parent)));
  }

  private static String staticOrNot(int modifiers) {
    return Modifier.isStatic(modifiers) ? "static " : "";
  }

  private static String parameters(Executable member) {
    String thrown = names(member.getExceptionTypes());
    return "("
        + names(member.getGenericParameterTypes())
        + ")"
        + (thrown.isEmpty() ? "" : " throws " + thrown);
  }

  private static String names(Type[] types) {
    return Stream.of(types).map(Type::getTypeName).collect(joining(", "));
  }

  /** The commands and flags that the help shows. A flag that takes a value ends in {@code =}. */
  static Set<String> flags() {
    Set<String> lines = new TreeSet<>();
    String overview = hiptrace("--help").succeeded().stdout();
    addFlags("hiptrace", overview, lines);
    Matcher commands = COMMAND.matcher(overview.substring(0, overview.indexOf("Examples:")));
    while (commands.find()) {
      addFlags(
          "hiptrace " + commands.group(1),
          hiptrace("help " + commands.group(1)).succeeded().stdout(),
          lines);
    }
    return lines;
  }

  private static void addFlags(String command, String help, Set<String> lines) {
    lines.add(command);
    for (Matcher option = OPTION.matcher(help); option.find(); ) {
      String takesValue = option.group(3) == null ? "" : "=";
      Stream.of(option.group(1), option.group(2))
          .filter(name -> name != null)
          .forEach(name -> lines.add(command + " " + name + takesValue));
    }
  }

  /**
   * Each field that has a value, with its type. JSON lines are told apart by their {@code type}.
   */
  static Set<String> jsonFields(Path job) throws IOException {
    Set<String> lines = new TreeSet<>();
    for (String command : JSON_COMMANDS) {
      String json = hiptrace(command.replace("JOB", job.toString())).succeeded().stdout();
      try (MappingIterator<JsonNode> objects =
          new ObjectMapper().readerFor(JsonNode.class).readValues(json)) {
        for (JsonNode object : objects.readAll()) {
          String name = command.substring(0, command.indexOf(' '));
          addFields(name + " " + object.path("type").asText(), object, lines);
        }
      }
    }
    return lines;
  }

  private static void addFields(String path, JsonNode node, Set<String> lines) {
    if (node.isObject()) {
      node.properties()
          .forEach(field -> addFields(path + "." + field.getKey(), field.getValue(), lines));
    } else if (node.isArray()) {
      node.forEach(element -> addFields(path + "[]", element, lines));
    } else if (!node.isNull()) {
      lines.add(path + ": " + node.getNodeType().name().toLowerCase(Locale.ROOT));
    }
  }

  /** Runs the command, on the simulator if it needs a device. Spaces separate the arguments. */
  static Output hiptrace(String arguments) {
    Object[] words = arguments.split(" ", -1);
    if (!arguments.matches("(topology|bandwidth|latency).*")) {
      return Build.hiptrace(words);
    }
    List<Object> command =
        new ArrayList<>(
            List.of(
                "env",
                "JAVA_HOME=" + Build.JDK,
                Build.QUICK_START,
                "GPU_RUNTIME=hip",
                "GPU_CODE_CACHE=" + Build.WORK.resolve("code-cache"),
                Build.SIMULATE,
                Build.DIST.resolve("bin/hiptrace")));
    command.addAll(List.of(words));
    return Output.of(command.toArray());
  }
}
