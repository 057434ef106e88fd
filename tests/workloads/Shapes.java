import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** Gives the heap awkward shapes. Sizes are in MiB unless they say otherwise. */
public final class Shapes {
  private static final int HEADER = 16;
  private static final int BLOCK = 1024 - HEADER;
  private static final int BLOCKS_IN_ROW = 64;
  private static final int ROWS_IN_MIB = 1024 / BLOCKS_IN_ROW;

  private static final List<byte[][]> rows = new ArrayList<>();
  private static final Random random = new Random(1);
  private static volatile Object sink;
  private static long allocated;

  /** The bytes that the other commands have allocated. */
  public static long allocated() {
    return allocated;
  }

  private static byte[] allocate(int size) {
    allocated += size + HEADER;
    return new byte[size];
  }

  private static void addRow() {
    byte[][] row = new byte[BLOCKS_IN_ROW][];
    for (int i = 0; i < row.length; i++) {
      row[i] = allocate(BLOCK);
    }
    rows.add(row);
  }

  /** Grows or shrinks what is live to this much, at its young end. */
  public static void keep(int mib) {
    while (rows.size() < mib * ROWS_IN_MIB) {
      addRow();
    }
    rows.subList(mib * ROWS_IN_MIB, rows.size()).clear();
  }

  static int liveMib() {
    return rows.size() / ROWS_IN_MIB;
  }

  /** Allocates nothing. */
  static void clear() {
    rows.clear();
  }

  /** Shrinks what is live to this much all over the heap, so that no region becomes empty. */
  public static void thin(int mib) {
    Collections.shuffle(rows, random);
    keep(mib);
  }

  /** Allocates an array and drops it. */
  public static void big(int mib) {
    sink = allocate(mib << 20);
    sink = null;
  }

  /**
   * Allocates `mib` of small objects. Of each hundred, `replacing` take the place of live ones, `leaking` stay for
   * good, and the rest are garbage. After each MiB it drops an array of `arrayKib`, and rests.
   */
  public static void run(int mib, int replacing, int leaking, int arrayKib, int restMillis)
      throws InterruptedException {
    for (int row = 1; row <= mib * ROWS_IN_MIB; row++) {
      if (row * leaking / 100 != (row - 1) * leaking / 100) {
        addRow();
      } else {
        churnRow(replacing * 100 / (100 - leaking));
      }
      if (row % ROWS_IN_MIB == 0) {
        sink = allocate(arrayKib << 10);
        sink = null;
        Thread.sleep(restMillis);
      }
    }
  }

  /** Allocates up to this much garbage while another thread has the heap collected. */
  public static void collectWhileAllocating(int mib) throws InterruptedException {
    Thread collector = new Thread(System::gc);
    collector.start();
    for (int i = 0; i < mib * 4 && collector.isAlive(); i++) {
      sink = allocate(1 << 18);
      LockSupport.parkNanos(10_000);
    }
    collector.join();
  }

  private static void churnRow(int replacing) {
    for (int i = 0; i < BLOCKS_IN_ROW; i++) {
      byte[] block = allocate(BLOCK);
      sink = block;
      if (!rows.isEmpty() && random.nextInt(100) < replacing) {
        rows.get(random.nextInt(rows.size()))[random.nextInt(BLOCKS_IN_ROW)] = block;
      }
    }
  }
}
