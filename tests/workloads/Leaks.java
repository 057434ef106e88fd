import java.io.ByteArrayOutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/**
 * Shapes of leak, each beside garbage and a bounded cache of the same class. A shape is a method that leaks a little
 * and returns about how many bytes. Its guilty lines end in a comment with its name, which the tests look for.
 */
public final class Leaks {
  private static final int KIB = 1024;
  private static final int TICKS_IN_SECOND = 100;

  private static final Random random = new Random(1);
  private static final Map<Object, Object> map = new HashMap<>();
  private static final Map<Object, Object> concurrent = new ConcurrentHashMap<>();
  private static final Map<String, Object> tree = new TreeMap<>();
  private static final Map<Object, Object> weak = new WeakHashMap<>();
  private static final Set<Object> set = new HashSet<>();
  private static final List<Object> list = new ArrayList<>();
  private static final Queue<Object> queue = new ConcurrentLinkedQueue<>();
  private static final ThreadLocal<List<Object>> local = ThreadLocal.withInitial(ArrayList::new);
  private static final ArrayDeque<byte[]> cache = new ArrayDeque<>();
  private static final Map<Integer, byte[]> lru = new LinkedHashMap<>(16, 0.75f, true);
  private static final Semaphore done = new Semaphore(0);
  private static StringBuilder log = new StringBuilder();
  private static CompletableFuture<Object> never = new CompletableFuture<>();
  private static Timer timer;
  private static Executor threads;
  private static Link chain;
  private static byte[] reserve = new byte[4 * KIB * KIB];
  private static long serial;
  private static volatile Object sink;

  private static final class Link {
    final Link next;
    long a, b, c, d, e, f, g, h;

    Link(Link next) {
      this.next = next;
    }
  }

  private static final class Key {
    long a, b, c, d, e, f;
  }

  private static final class Library {
    static byte[] buffer(int size) {
      return new byte[size];
    }
  }

  public static int staticMap() {
    map.put(serial++, new byte[KIB]); // staticMap
    return KIB;
  }

  public static int concurrentMap() {
    concurrent.computeIfAbsent(serial++, key -> new long[128]); // concurrentMap
    return KIB;
  }

  public static int listeners() {
    int[] state = new int[500]; // listeners
    list.add((Runnable) () -> state[0]++);
    return 2 * KIB;
  }

  public static int threadLocal() {
    local.get().add(new char[KIB]); // threadLocal
    return 2 * KIB;
  }

  public static int linkedQueue() {
    queue.add(new byte[200]); // linkedQueue
    return 240;
  }

  public static int linkedObjects() {
    chain = new Link(chain); // linkedObjects
    return 80;
  }

  public static int hugeArrays() {
    list.add(new byte[3_000 * KIB]); // hugeArrays
    return 3_000 * KIB;
  }

  public static int objectArrays() {
    list.add(new Object[500]); // objectArrays
    return 2 * KIB;
  }

  public static int behindALibrary() {
    sink = Library.buffer(8 * KIB);
    list.add(Library.buffer(KIB)); // behindALibrary
    return KIB;
  }

  public static int behindTheJdk() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(cache.getFirst(), 0, KIB);
    list.add(out.toByteArray()); // behindTheJdk
    return KIB;
  }

  /** Its cache takes four times as much a second, and a quarter of the heap. */
  public static int besideALargerCache() {
    for (int i = 0; i < 4; i++) {
      lru.put((int) serial++, new byte[4 * KIB]);
      if (lru.size() > 16 * KIB) {
        lru.remove(lru.keySet().iterator().next());
      }
    }
    list.add(new byte[4 * KIB]); // besideALargerCache
    return 4 * KIB;
  }

  public static int twoAtOnce() {
    list.add(new byte[2 * KIB]); // twoAtOnce
    queue.add(new int[256]); // twoAtOnce
    return 3 * KIB;
  }

  /** Before JDK 21, on a pool's threads. */
  public static int virtualThreads() throws Exception {
    if (threads == null) {
      threads = version() < 21 ? Executors.newFixedThreadPool(2, Leaks::daemon)
                               : (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    }
    boolean[] kept = {false};
    threads.execute(() -> {
      try {
        kept[0] = queue.add(new byte[32 * KIB]); // virtualThreads
      } finally {
        done.release();
      }
    });
    done.acquire();
    if (!kept[0]) {
      throw new OutOfMemoryError();
    }
    return 32 * KIB;
  }

  public static int strings() {
    tree.put(new String(new char[600]) + serial++, ""); // strings
    return 700;
  }

  public static int boxes() {
    set.add(1_000 + serial++); // boxes
    return 64;
  }

  public static int keysWithoutEquals() {
    map.put(new Key(), ""); // keysWithoutEquals
    return 104;
  }

  public static int weakMapThatHoldsItsKeys() {
    Object key = new Object();
    weak.put(key, new Object[] {key, new byte[KIB]}); // weakMapThatHoldsItsKeys
    return KIB;
  }

  public static int timerTasks() {
    timer = timer != null ? timer : new Timer(true);
    double[] state = new double[200]; // timerTasks
    timer.schedule(new TimerTask() {
      @Override
      public void run() {
        sink = state;
      }
    }, 3_600_000);
    return 1_700;
  }

  public static int futures() {
    ByteBuffer reply = ByteBuffer.allocate(2 * KIB); // futures
    never.thenRun(reply::hashCode);
    return 2 * KIB;
  }

  /** Nine in ten of the line's objects are garbage. */
  public static int oneInTen() {
    for (int i = 0; i < 10; i++) {
      sink = new byte[KIB]; // oneInTen
    }
    list.add(sink);
    return KIB;
  }

  public static int mixedSizes() {
    int size = 16 << random.nextInt(13);
    list.add(new byte[size]); // mixedSizes
    return size + 16;
  }

  public static int bigNumbers() {
    list.add(BigInteger.ONE.shiftLeft(8 * KIB)); // bigNumbers
    return KIB;
  }

  public static int bursts() {
    for (int i = 0; i < 8 * KIB; i++) {
      list.add(new BitSet(8 * KIB)); // bursts
    }
    return 8 * KIB * KIB;
  }

  public static int oneGrowingBuffer() {
    log.append(new char[KIB]); // oneGrowingBuffer
    return 4 * KIB;
  }

  /** No leak: only the garbage and the cache. */
  public static int none() {
    return KIB * KIB;
  }

  private static int version() {
    return Integer.parseInt(System.getProperty("java.specification.version").replace("1.8", "8"));
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    return thread;
  }

  /** A hundredth of a second's 60 MiB of garbage and 10 MiB through a cache of 8 MiB. */
  private static void serve() {
    for (int i = 0; i < 150; i++) {
      sink = new byte[4 * KIB];
    }
    for (int i = 0; i < 25; i++) {
      cache.add(new byte[4 * KIB]);
      if (cache.size() > 2 * KIB) {
        cache.remove();
      }
    }
  }

  /**
   * Leaks `mib` at that rate, by its own clock, which stands still while the JVM does. Returns "done", or "ran out"
   * once it has let go of everything.
   */
  public static String run(String shape, int mibInSecond, int mib) throws Exception {
    sink = new InvocationTargetException(new OutOfMemoryError());
    Method leak = Leaks.class.getMethod(shape);
    try {
      long leaked = 0;
      for (long tick = 1; leaked < (long) mib * KIB * KIB; tick++) {
        long due = System.nanoTime() + 1_000_000_000L / TICKS_IN_SECOND;
        serve();
        while (leaked < tick * mibInSecond * KIB * KIB / TICKS_IN_SECOND) {
          leaked += (Integer) leak.invoke(null);
        }
        LockSupport.parkNanos(due - System.nanoTime());
      }
      return "done";
    } catch (OutOfMemoryError | InvocationTargetException e) {
      letGo();
      if (e instanceof OutOfMemoryError || e.getCause() instanceof OutOfMemoryError) {
        return "ran out";
      }
      throw e;
    }
  }

  public static void letGo() {
    reserve = null;
    chain = null;
    log = null;
    never = null;
    list.clear();
    map.clear();
    concurrent.clear();
    tree.clear();
    weak.clear();
    set.clear();
    queue.clear();
    local.remove();
    if (timer != null) {
      timer.cancel();
    }
  }

  /** Passes that much through a linked queue that is always short. What has left it still points to what came after. */
  public static void relay(int mib) {
    Relayed tail = new Relayed();
    for (long i = 0; i < mib * 2L * KIB; i++) {
      tail = tail.next = new Relayed();
      if (i % KIB == 0) {
        LockSupport.parkNanos(2_000_000);
      }
    }
  }

  private static final class Relayed {
    Relayed next;
    final byte[] load = new byte[470];
  }
}
