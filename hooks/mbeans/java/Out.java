package jvmexporter.mbeans;

import java.util.Arrays;

/** What a job has to tell the library. hooks/mbeans/wire.h describes the records. */
final class Out {
  /** A job returns once it has written this many chars, so that the array stays small. */
  private static final int BATCH = 48 << 10;
  private static final int USUAL = 64 << 10;
  private static final int MOST = 8 << 20;

  /** The library reads it. */
  char[] chars = new char[USUAL];
  int size;

  int size() {
    return size;
  }

  void clear() {
    size = 0;
    if (chars.length > USUAL) {
      chars = new char[USUAL];
    }
  }

  boolean isFull() {
    return size >= BATCH;
  }

  void record(char tag, int number) {
    reserve(3);
    chars[size++] = tag;
    chars[size++] = (char) number;
    chars[size++] = (char) (number >>> 16);
  }

  void putLong(long value) {
    reserve(4);
    chars[size++] = (char) value;
    chars[size++] = (char) (value >>> 16);
    chars[size++] = (char) (value >>> 32);
    chars[size++] = (char) (value >>> 48);
  }

  void putDouble(double value) {
    putLong(Double.doubleToRawLongBits(value));
  }

  void putText(String text) {
    int length = text == null ? 0 : text.length();
    record(text == null ? '0' : '"', length);
    if (length > 0) {
      reserve(length);
      text.getChars(0, length, chars, size);
      size += length;
    }
  }

  private void reserve(int more) {
    if (more <= chars.length - size) {
      return;
    }
    if (more > MOST - size) {
      throw new java.nio.BufferOverflowException();
    }
    chars = Arrays.copyOf(chars, Math.min(MOST, Math.max(size + more, 2 * chars.length)));
  }
}
