import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs out of something, prints "exhausted", stays so until a byte comes on standard input, and then lets go. Unless it
 * says otherwise, each command returns the number of OutOfMemoryErrors that it has caught.
 */
public final class Exhaust {
  // With nothing left, not even a reference to a class can be resolved. So all of this is made and used beforehand.
  private static final FileInputStream IN = new FileInputStream(FileDescriptor.in);
  private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);
  private static final byte[] EXHAUSTED = "exhausted\n".getBytes();
  private static OutOfMemoryError lastError = new OutOfMemoryError();

  private static Object[] chain;
  private static volatile Object sink;

  private static void prepare() throws IOException {
    IN.available();
    OUT.write(EXHAUSTED, 0, 0);
  }

  private static void hold() throws IOException {
    OUT.write(EXHAUSTED, 0, EXHAUSTED.length);
    IN.read();
  }

  private static void release() {
    chain = null;
    System.gc();
  }

  private static void fill(int slots) {
    try {
      while (true) {
        Object[] link = new Object[slots];
        link[0] = chain;
        chain = link;
      }
    } catch (OutOfMemoryError e) {
      lastError = e;
    }
  }

  /** Fills the heap as fast as can be, with large arrays first, and to the last byte. */
  public static int heap() throws IOException {
    prepare();
    int errors = 0;
    for (int slots = (1 << 20) - 8; slots > 0; slots >>= 6, errors++) {
      fill(slots);
    }
    hold();
    release();
    return errors;
  }

  /** Runs out once before it holds and once after, and returns the depth of the second error's stack trace. */
  public static int heapTwice() throws IOException {
    prepare();
    fill(250);
    hold();
    fill(250);
    release();
    return lastError.getStackTrace().length;
  }

  /** Frees 30 KB of a full heap, and goes on allocating. */
  public static int spiral() throws IOException {
    prepare();
    fill(250);
    int errors = 1;
    for (int i = 0; i < 30; i++) {
      chain = (Object[]) chain[0];
    }
    OUT.write(EXHAUSTED, 0, EXHAUSTED.length);
    while (IN.available() == 0) {
      try {
        sink = new byte[1000];
      } catch (OutOfMemoryError e) {
        errors++;
      }
    }
    IN.read();
    release();
    return errors;
  }

  public static int metaspace() throws IOException {
    byte[] code = Loaders.smallClass();
    List<ClassLoader> loaders = new ArrayList<>();
    prepare();
    try {
      while (true) {
        loaders.add(new Loaders.Small(code));
      }
    } catch (OutOfMemoryError e) {
      hold();
    }
    loaders.clear();
    release();
    return 1;
  }

  /** No address space has room for such a stack, so this takes nothing from the machine. */
  public static int threads() throws IOException {
    int errors = 0;
    for (int i = 0; i < 3; i++) {
      try {
        new Thread(null, null, "absurd", 1L << 60).start();
      } catch (OutOfMemoryError e) {
        errors++;
      }
    }
    hold();
    return errors;
  }

  public static int arrayLength() throws IOException {
    try {
      sink = new long[Integer.MAX_VALUE];
      return 0;
    } catch (OutOfMemoryError e) {
      hold();
      return 1;
    }
  }
}
