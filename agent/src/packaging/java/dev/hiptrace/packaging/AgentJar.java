package dev.hiptrace.packaging;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.commons.ClassRemapper;
import net.bytebuddy.jar.asm.commons.Remapper;

/** Assembles the agent's jar during the build. It is not part of that jar. */
public final class AgentJar {
  private static final String PREMAIN = "dev.hiptrace.premain.Premain";
  private static final String LICENCES = "META-INF/hiptrace/";
  private static final String HOOKS = "dev/hiptrace/hooks/Hiptrace";
  private static final String MOVED_HOOKS = "java/lang/Hiptrace";

  private static final int VERSION_AT = 7;

  static final Pattern REWRITTEN = Pattern.compile("(net/openhft|org/slf4j|software)/.*\\.class");

  private static final Pattern KEPT =
      Pattern.compile(
          REWRITTEN.pattern()
              + "|(dev/hiptrace/(agent|instrumentation|trace/encoding)|net/bytebuddy/jar/asm)/.*\\.class"
              + "|org/apache/commons/codec/digest/PureJavaCrc32C\\.class|"
              + HOOKS
              + ".*\\.class|META-INF/maven/net\\.openhft/.*/pom\\.properties");

  /** The rest of ByteBuddy, less its agent builder and its plugins. Only contexts need it. */
  private static final Pattern PACKED =
      Pattern.compile("net/bytebuddy/(?!agent/|build/).*\\.class");

  private static final String PACK = "pack";

  private final Map<String, byte[]> entries = new TreeMap<>();
  private final Map<String, byte[]> packed = new TreeMap<>();

  private AgentJar() {}

  /** Takes the build folder and the version, and packs what is on its own class path. */
  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    Path build = Paths.get(arguments[0]);
    AgentJar jar = new AgentJar();
    jar.hide("version", arguments[1].getBytes(UTF_8));
    jar.hide(
        "probe/" + System.getProperty("os.arch") + "/libhiptrace.so",
        Files.readAllBytes(build.resolve("probe/libhiptrace.so")));
    jar.entries.put(LICENCES + "LICENSE", Files.readAllBytes(build.resolve("../../LICENSE")));

    for (String element : System.getProperty("java.class.path").split(":", -1)) {
      Path path = Paths.get(element);
      if (Files.isDirectory(path)) {
        jar.addAll(path, "");
      } else {
        try (FileSystem zip = FileSystems.newFileSystem(path, (ClassLoader) null)) {
          jar.addAll(zip.getPath("/"), path.getFileName().toString());
        }
      }
    }
    Pack pack = new Pack(jar.packed);
    jar.hide(PACK, pack.classes);
    jar.hide("pack-offsets", pack.offsets);
    Path file = build.resolve("hiptrace-agent.jar");
    jar.write(file, arguments[1]);
    LinkCheck.main(new String[] {file.toString()});
  }

  private void addAll(Path root, String library) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).collect(Collectors.toList())) {
        add(root.relativize(file).toString(), file, library);
      }
    }
  }

  private void add(String name, Path file, String library) throws IOException {
    if (name.startsWith("dev/hiptrace/premain/") || name.startsWith(LICENCES)) {
      entries.put(name, Files.readAllBytes(file));
    } else if (name.matches("META-INF/(LICENSE|NOTICE|licenses/).*")) {
      entries.put(LICENCES + library + "/" + file.getFileName(), Files.readAllBytes(file));
    } else if (KEPT.matcher(name).matches()) {
      byte[] bytes = Files.readAllBytes(file);
      byte[] current = adapt(name, bytes, Variant.CURRENT);
      for (Variant variant : Variant.values()) {
        byte[] adapted = differsByJdk(current) ? adapt(name, bytes, variant) : current;
        if (variant == Variant.CURRENT || !Arrays.equals(adapted, current)) {
          hide(variant.folder + name.replace(HOOKS, MOVED_HOOKS), adapted);
        }
      }
    } else if (PACKED.matcher(name).matches()) {
      packed.put(name, Files.readAllBytes(file));
    }
  }

  private static boolean differsByJdk(byte[] classFile) {
    return new String(classFile, ISO_8859_1).contains("jdk/internal/misc/");
  }

  private static byte[] adapt(String name, byte[] bytes, Variant variant) {
    if (name.startsWith("dev/hiptrace/")) {
      return allowOnJdk21(moveHooks(bytes, variant));
    }
    return REWRITTEN.matcher(name).matches() ? LibraryRewriter.rewrite(bytes, variant) : bytes;
  }

  /** The compiler makes classes for a preview only of its own release, so FFM's are made for 22. */
  private static byte[] allowOnJdk21(byte[] classFile) {
    classFile[VERSION_AT] = (byte) Math.min(classFile[VERSION_AT], Opcodes.V21);
    return classFile;
  }

  private void hide(String name, byte[] bytes) {
    entries.put(hidden(name), bytes);
  }

  /** The name that {@code AgentLoader} looks for. */
  private static String hidden(String name) {
    return "hiptrace/" + name + ".data";
  }

  private static byte[] moveHooks(byte[] bytes, Variant variant) {
    ClassWriter writer = new ClassWriter(0);
    Remapper mover =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String name) {
            if (name.equals("dev/hiptrace/hooks/JdkHidden")) {
              return "jdk/internal/vm/annotation/Hidden";
            }
            return name.equals("dev/hiptrace/hooks/JdkUnsafe")
                ? variant.unsafe()
                : name.replace(HOOKS, MOVED_HOOKS);
          }
        };
    new ClassReader(bytes).accept(new ClassRemapper(writer, mover), 0);
    return writer.toByteArray();
  }

  private void write(Path file, String version) throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.putValue("Manifest-Version", "1.0");
    attributes.putValue("Premain-Class", PREMAIN);
    attributes.putValue("Agent-Class", PREMAIN);
    attributes.putValue("Can-Retransform-Classes", "true");
    attributes.putValue("Hiptrace-Version", version);
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(file), manifest)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        JarEntry next = new JarEntry(entry.getKey());
        if (entry.getKey().equals(hidden(PACK))) {
          leaveUncompressed(next, entry.getValue());
        }
        out.putNextEntry(next);
        out.write(entry.getValue());
      }
    }
  }

  /** A reader can then skip to any offset at no cost. */
  private static void leaveUncompressed(JarEntry entry, byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes, 0, bytes.length);
    entry.setMethod(JarEntry.STORED);
    entry.setSize(bytes.length);
    entry.setCrc(checksum.getValue());
  }
}
