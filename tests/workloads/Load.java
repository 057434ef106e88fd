import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** Work for the benchmark and the soak. Times are System.nanoTime's, which is the clock of the harness too. */
public final class Load {
  private static Object[] hoard;
  private static volatile Object sink;

  /** For timing the start. */
  public static void main(String[] arguments) {
    System.out.println(System.nanoTime());
  }

  /** Starts threads that wait for ever, as most of a server's do. */
  public static void park(int threads) {
    for (int i = 0; i < threads; i++) {
      forever(() -> {
        LockSupport.park();
        return null;
      });
    }
  }

  /** The bytes that all threads but this one have allocated. */
  public static long allocatedByOthers() throws ReflectiveOperationException {
    Object threads = ManagementFactory.getThreadMXBean();
    Class<?> type = com.sun.management.ThreadMXBean.class;
    Method total = type.getMethod("getTotalThreadAllocatedBytes");
    Method own = type.getMethod("getCurrentThreadAllocatedBytes");
    Object ofAll = total.invoke(threads);
    return (Long) ofAll - (Long) own.invoke(threads);
  }

  public static void churnThreads(int count) throws InterruptedException {
    for (int i = 0; i < count; i++) {
      Thread thread = new Thread(() -> {});
      thread.start();
      thread.join();
    }
  }

  /** Asks for safepoints from several threads at once, so that JDK 8 and 11 do several operations in one. */
  public static void crowdSafepoints() throws InterruptedException {
    Thread[] threads = new Thread[4];
    for (int i = 0; i < threads.length; i++) {
      threads[i] = new Thread(() -> {
        for (int dumps = 0; dumps < 40; dumps++) {
          Thread.getAllStackTraces();
        }
      });
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  /** MiB a second. */
  public static double allocationRate(int millis) throws InterruptedException {
    long start = System.nanoTime();
    long mib = 0;
    for (; System.nanoTime() - start < millis * 1_000_000L; mib += 64) {
      Heap.serve(64, 2, 0);
    }
    return mib * 1e9 / (System.nanoTime() - start);
  }

  /** Threads started and joined a second. */
  public static double threadRate(int millis) throws InterruptedException {
    long start = System.nanoTime();
    long threads = 0;
    for (; System.nanoTime() - start < millis * 1_000_000L; threads += 100) {
      churnThreads(100);
    }
    return threads * 1e9 / (System.nanoTime() - start);
  }

  /** Leaves a thread allocating 2 MiB a second. */
  public static void trickle() {
    forever(() -> {
      for (int i = 0; i < 8; i++) {
        sink = new byte[256 << 10];
      }
      Thread.sleep(1000);
      return null;
    });
  }

  /** Leaves a thread that allocates some 30 MiB a second, and keeps little of it. */
  public static void serve() {
    forever(() -> {
      Heap.serve(Integer.MAX_VALUE, 0, 30);
      return null;
    });
  }

  /** Leaves a thread that leaks 100 MiB in 10 s, lets it go, and starts again. */
  public static void leakAgainAndAgain() {
    forever(() -> {
      for (int i = 0; i < 1000; i++) {
        hoard = new Object[] {hoard, new byte[100 << 10]};
        Thread.sleep(10);
      }
      hoard = null;
      return null;
    });
  }

  /** Leaves a GC storm and the churning of threads and class loaders running. */
  public static void storm() {
    forever(() -> {
      Heap.serve(200, 20, 1);
      System.gc();
      return null;
    });
    forever(() -> {
      churnThreads(2);
      sink = Proxy.newProxyInstance(new ClassLoader() {}, new Class<?>[] {List.class}, (proxy, method, args) -> null);
      Thread.sleep(10);
      return null;
    });
  }

  /** Fills the heap, frees a little, and leaves a thread allocating in that. */
  public static void spiral() {
    forever(() -> {
      try {
        sink = new byte[256];
        if (hoard == null) {
          Thread.sleep(200);
          while (true) {
            hoard = new Object[] {hoard, new byte[1000]};
          }
        }
      } catch (OutOfMemoryError full) {
        for (int i = 0; i < 30 && hoard[0] != null; i++) {
          hoard = (Object[]) hoard[0];
        }
      }
      return null;
    });
  }

  private static void forever(Callable<Void> work) {
    Thread thread = new Thread(null, () -> {
      try {
        while (true) {
          work.call();
        }
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }, "load", 256 << 10);
    thread.setDaemon(true);
    thread.start();
  }
}
