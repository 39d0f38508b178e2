package dev.hiptrace.tools;

/** The bytes that a copy's source holds. */
interface Content {
  /** A multiplicative hash, so that a page copied to the wrong place does not match. */
  Content SCRAMBLED = offset -> (byte) ((offset * 0x9e3779b97f4a7c15L) >>> 56);

  byte at(long offset);

  /** An array of doubles that all have one value. */
  static Content repeating(double value) {
    long bits = Double.doubleToRawLongBits(value);
    return offset -> (byte) (bits >>> (offset % Double.BYTES * Byte.SIZE));
  }

  default Content inverted() {
    return offset -> (byte) ~at(offset);
  }
}
