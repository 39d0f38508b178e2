package dev.hiptrace.replay.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hiptrace.replay.text.Bundled;
import dev.hiptrace.replay.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/** Makes one HTML file of a page's data, its template and the scripts that this names. */
final class PageFile {
  /** Data up to this length stays plain JSON, which can be searched. More is compressed. */
  private static final int MAX_PLAIN_LENGTH = 4_000_000;

  private static final Pattern SLOT = Pattern.compile("/\\*\\{\\{(.+?)}}\\*/");

  private PageFile() {}

  /** Fills the template's slots in one pass, so that no text from a trace is read as a slot. */
  static byte[] of(Page page) throws IOException {
    Matcher slots = SLOT.matcher(Bundled.text(Page.class, "page.html"));
    StringBuilder html = new StringBuilder();
    while (slots.find()) {
      String name = slots.group(1);
      slots.appendReplacement(html, "");
      html.append(name.equals("data") ? data(page) : Bundled.text(Page.class, name));
    }
    return slots.appendTail(html).toString().getBytes(UTF_8);
  }

  private static String data(Page page) throws IOException {
    String json = Json.compact(page);
    if (json.length() <= MAX_PLAIN_LENGTH) {
      // Only a "<" could end the script element that holds the data.
      return json.replace("<", "\\u003c");
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(json.getBytes(UTF_8));
    }
    return Json.compact(Base64.getEncoder().encodeToString(packed.toByteArray()));
  }
}
