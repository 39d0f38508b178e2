package dev.hiptrace.instrumentation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One quick pass over a class file, to decide whether it is worth loading ByteBuddy for. */
final class ClassScan {
  static final String TRACED = "Ldev/hiptrace/Traced;";

  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int CLASS = 7;
  private static final int STRING = 8;

  /** The size of each kind of constant, by tag. */
  private static final int[] SIZES = {
    0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3
  };

  private static final int NATIVE = 0x100;
  private static final int ATTRIBUTE_HEADER_BYTES = 6;

  final byte[] bytes;
  private final int[] offsets;
  private boolean namesGpu;
  private boolean linksNativeCode;
  private boolean hasTracedMethods;
  private boolean hasNativeMethods;
  private boolean hasMain;

  /** Where the attribute that holds a source map begins, or zero. */
  private int sourceMapAt;

  /** Throws an unchecked exception for bytes that are no class. */
  ClassScan(byte[] bytes) {
    this.bytes = bytes;
    offsets = new int[u2(8)];
    int at = 10;
    int index = 1;
    while (index < offsets.length) {
      int tag = bytes[at];
      offsets[index] = at;
      index += tag == LONG || tag == DOUBLE ? 2 : 1;
      if (tag == UTF8) {
        scanText(at);
        at += u2(at + 1);
      }
      at += SIZES[tag];
    }
    int fields = at + 8 + 2 * u2(at + 6);
    scanAttributes(scanMembers(scanMembers(fields, false), true));
  }

  private void scanAttributes(int start) {
    int at = start + 2;
    for (int left = u2(start); left > 0; left--) {
      sourceMapAt = isText(offsets[u2(at)], "SourceDebugExtension") ? at : sourceMapAt;
      at += ATTRIBUTE_HEADER_BYTES + attributeBytes(at);
    }
  }

  private int attributeBytes(int at) {
    return (u2(at + 2) << 16) | u2(at + 4);
  }

  private void scanText(int at) {
    namesGpu |= GpuNames.isGpuName(bytes, at + 3, at + 3 + u2(at + 1));
    hasTracedMethods |= isText(at, TRACED);
    linksNativeCode |= isText(at, "java/lang/foreign/Linker") || isText(at, "com/sun/jna/Native");
  }

  private int scanMembers(int start, boolean methods) {
    int at = start + 2;
    for (int member = u2(start); member > 0; member--) {
      hasNativeMethods |= methods && (u2(at) & NATIVE) != 0;
      hasMain |= methods && isText(offsets[u2(at + 2)], "main");
      int attributes = u2(at + 6);
      for (at += 8; attributes > 0; attributes--) {
        at += ATTRIBUTE_HEADER_BYTES + attributeBytes(at);
      }
    }
    return at;
  }

  boolean namesGpu() {
    return namesGpu;
  }

  /** Whether it calls native code of any kind. */
  boolean leavesJava() {
    return linksNativeCode || hasNativeMethods;
  }

  boolean hasTracedMethods() {
    return hasTracedMethods;
  }

  boolean hasNativeMethods() {
    return hasNativeMethods;
  }

  /**
   * The lines of the stratum KotlinDebug or ScalaDebug, which lead from inlined code to its call
   * sites; or null.
   */
  @Nullable String inlinedLines() {
    if (sourceMapAt == 0) {
      return null;
    }
    String map =
        new String(bytes, sourceMapAt + ATTRIBUTE_HEADER_BYTES, attributeBytes(sourceMapAt), UTF_8);
    int stratum = map.indexOf("Debug\n*F\n");
    int section = stratum < 0 ? -1 : map.indexOf("\n*L\n", stratum);
    int first = section + "\n*L\n".length();
    int end = section < 0 ? -1 : map.indexOf('*', first);
    return end < 0 ? null : map.substring(first, end);
  }

  boolean hasMain() {
    return hasMain;
  }

  /** Whether it looks GPU functions up by name, as a binding does. */
  boolean hasGpuString() {
    for (int at : offsets) {
      int text = at > 0 && bytes[at] == STRING ? offsets[u2(at + 1)] : 0;
      if (text > 0 && GpuNames.isGpuName(bytes, text + 3, text + 3 + u2(text + 1))) {
        return true;
      }
    }
    return false;
  }

  /** The internal names of the classes outside the JDK that it refers to, itself included. */
  List<String> references() {
    List<String> names = new ArrayList<>();
    for (int at : offsets) {
      if (at > 0 && bytes[at] == CLASS) {
        int text = offsets[u2(at + 1)];
        String name = new String(bytes, text + 3, u2(text + 1), UTF_8);
        if (!name.startsWith("[") && isApplicationClass(name)) {
          names.add(name);
        }
      }
    }
    return names;
  }

  static boolean isApplicationClass(String name) {
    return !name.startsWith("java/")
        && !name.startsWith("javax/")
        && !name.startsWith("jdk/")
        && !name.startsWith("sun/")
        && !name.startsWith("com/sun/proxy/")
        && !name.startsWith("com/sun/tools/");
  }

  private boolean isText(int at, String text) {
    return u2(at + 1) == text.length() && GpuNames.startsAt(bytes, at + 3, text);
  }

  private int u2(int at) {
    return ((bytes[at] & 0xff) << 8) | (bytes[at + 1] & 0xff);
  }
}
