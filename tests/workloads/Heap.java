import java.util.ArrayDeque;
import java.util.LinkedList;
import java.util.List;

/** Fills and frees the heap. Sizes are in MiB. */
public final class Heap {
  private static final int MIB = 1 << 20;
  /** With its header, such an array takes 1 KiB. */
  private static final int BLOCK = 1024 - 16;
  private static final int LINK = 24;

  /** Linked, so that it has no large array for a collector to treat apart. */
  private static final List<Object> retained = new LinkedList<>();
  private static volatile Object sink;

  public static void gc(int times) {
    for (int i = 0; i < times; i++) {
      System.gc();
    }
  }

  /** Allocates garbage as fast as it can. */
  public static void churn(int mib) {
    for (long i = 0; i < mib * 1024L; i++) {
      sink = new byte[BLOCK];
    }
  }

  /** Allocates like a server: each object lives until `liveMib` more have come, with a rest after each MiB. */
  public static void serve(int mib, int liveMib, int restMillis) throws InterruptedException {
    ArrayDeque<byte[]> live = new ArrayDeque<>(liveMib * 1024 + 1);
    for (long i = 1; i <= mib * 1024L; i++) {
      live.add(new byte[BLOCK]);
      if (live.size() > liveMib * 1024) {
        live.remove();
      }
      if (i % 1024 == 0 && restMillis > 0) {
        Thread.sleep(restMillis);
      }
    }
  }

  /** Allocates one array, drops it and collects it, `times` times. If it does not fit in eden it goes to old. */
  public static void spike(int mib, int times) {
    for (int i = 0; i < times; i++) {
      sink = new byte[mib * MIB];
      sink = null;
      System.gc();
    }
  }

  public static void retain(int mib) {
    for (int i = 0; i < mib * 1024; i++) {
      retained.add(new byte[BLOCK - LINK]);
    }
  }

  public static void release() {
    retained.clear();
  }
}
