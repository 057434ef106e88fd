import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/** Incidents whose guilty lines end in a comment, and ways for a JVM to end. */
public final class Causes {
  private static final Object left = new Object();
  private static final StringBuilder right = new StringBuilder();
  private static final List<Object> kept = new ArrayList<>();
  private static volatile Object sink;
  private static volatile long turns;

  private static final class Invoice implements Runnable {
    @Override
    public void run() {}
  }

  private static final class Poller implements Runnable {
    @Override
    public void run() {
      while (true) {
        LockSupport.park(); // poller
      }
    }
  }

  private static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(null, task, name, 128 << 10);
    thread.setDaemon(true);
    return thread;
  }

  public static void pollers(int threads) {
    for (int i = 0; i < threads; i++) {
      daemon("poller-for-alice-" + i, new Poller()).start();
    }
  }

  /** A thread for each of that many leading words. */
  public static void words(int words) {
    for (int i = 0; i < words; i++) {
      daemon("worker" + (char) ('a' + i), new Poller()).start();
    }
  }

  /** Makes a pool for each task, and shuts none down. */
  public static void pools(int pools, int inSecond) throws InterruptedException {
    for (int i = 0; i < pools; i++) {
      kept.add(Executors.newFixedThreadPool(1, task -> daemon("billing-1", task)).submit(new Invoice()));
      Thread.sleep(1000 / inSecond);
    }
  }

  /** Two threads in a cycle, after five that will only wait for them. */
  public static void deadlock() {
    for (int i = 0; i < 5; i++) {
      daemon("bystander", () -> {
        while (turns < 2) {
          Thread.yield();
        }
        take(left, left);
      }).start();
    }
    daemon("debit-alice", () -> take(left, right)).start();
    daemon("credit-bob", () -> take(right, left)).start();
  }

  private static void take(Object first, Object second) {
    synchronized (first) {
      synchronized (Causes.class) {
        turns++;
      }
      while (turns < 2) {
        Thread.yield();
      }
      synchronized (second) { // deadlock
        sink = second; // deadlock
      }
    }
  }

  /** One thread that spins for ever, among many that sleep. */
  public static void burn() {
    pollers(20);
    daemon("cruncher-7", Causes::crunch).start();
  }

  private static void crunch() {
    while (true) {
      turns++;
    }
  }

  public static void tooLong() {
    sink = new long[Integer.MAX_VALUE]; // tooLong
  }

  /** Whether a collection frees that many loaders, whose classes have just allocated enough to be sampled. */
  public static boolean unloads(int loaders) throws Exception {
    byte[] code = Loaders.bytesOf("Causes$Allocator");
    List<WeakReference<ClassLoader>> all = new ArrayList<>();
    for (int i = 0; i < loaders; i++) {
      all.add(allocateInANewLoader(code));
    }
    sink = null;
    for (int i = 0; i < 20 && all.stream().anyMatch(loader -> loader.get() != null); i++) {
      System.gc();
      Thread.sleep(50);
    }
    return all.stream().allMatch(loader -> loader.get() == null);
  }

  private static WeakReference<ClassLoader> allocateInANewLoader(byte[] code) throws Exception {
    ClassLoader loader = new Loaders.Small(code);
    Thread thread = new Thread((Runnable) loader.loadClass("Causes$Allocator").getConstructor().newInstance());
    thread.start();
    thread.join();
    return new WeakReference<>(loader);
  }

  /** Unloads classes and ends threads for as long as the JVM runs. */
  public static void turmoil() {
    daemon("turmoil", () -> {
      try {
        while (true) {
          unloads(20);
        }
      } catch (Exception e) {
        e.printStackTrace();
      }
    }).start();
  }

  public static final class Allocator implements Runnable {
    private volatile Object own;

    @Override
    public void run() {
      for (int i = 0; i < 500; i++) {
        own = new Allocator[250];
      }
    }
  }

  public static void crash() throws ReflectiveOperationException {
    Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object unsafe = instance.get(null);
    unsafe.getClass().getMethod("putAddress", long.class, long.class).invoke(unsafe, 0L, 0L);
  }

  /** Fills the heap at about 100 MiB a second, and exits as `main` does when the error is not caught. */
  public static void dieOfMemory() throws InterruptedException {
    try {
      while (true) {
        kept.add(new byte[100 << 10]);
        Thread.sleep(1);
      }
    } catch (OutOfMemoryError e) {
      kept.clear();
      System.exit(1);
    }
  }
}
