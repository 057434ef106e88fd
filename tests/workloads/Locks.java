import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Deadlocks, and healthy waits that look like them. */
public final class Locks {
  private static final CountDownLatch TRAP = new CountDownLatch(3);
  private static Thread interruptible;
  private static Object[] ballast;

  /** Runs a task while holding some lock. */
  private interface Guard {
    void hold(Crowd.Task task) throws InterruptedException;
  }

  private static Guard monitor() {
    Object monitor = new Object();
    return task -> runHolding(monitor, task);
  }

  private static void runHolding(Object monitor, Crowd.Task task) throws InterruptedException {
    synchronized (monitor) {
      task.run();
    }
  }

  private static Guard reentrantLock() {
    ReentrantLock lock = new ReentrantLock(true);
    return task -> {
      lock.lockInterruptibly();
      try {
        task.run();
      } finally {
        lock.unlock();
      }
    };
  }

  /** Returns the thread that holds `one` and wants `other`. */
  private static Thread cross(Guard one, Guard other) {
    CountDownLatch held = new CountDownLatch(2);
    take(other, one, held);
    return take(one, other, held);
  }

  private static Thread take(Guard first, Guard second, CountDownLatch held) {
    return Crowd.start("crossing", () -> first.hold(() -> {
      held.countDown();
      held.await();
      second.hold(() -> {});
    }));
  }

  public static void deadlockMixed() {
    interruptible = cross(monitor(), reentrantLock());
  }

  public static void breakMixed() {
    interruptible.interrupt();
  }

  public static void deadlockMonitors() {
    cross(monitor(), monitor());
  }

  /** Two threads that deadlock once `spring` is called, which then starts none, and loads and allocates nothing. */
  public static void trap() {
    Guard one = reentrantLock();
    Guard other = reentrantLock();
    take(one, other, TRAP);
    take(other, one, TRAP);
  }

  public static void spring() {
    TRAP.countDown();
  }

  /** For a monitor and for a lock: one thread holds it for ever, and `threads` wait for it. */
  public static void queue(int threads) throws InterruptedException {
    for (Guard guard : new Guard[] {monitor(), reentrantLock()}) {
      CountDownLatch held = new CountDownLatch(1);
      Crowd.start("holder", () -> guard.hold(() -> {
        held.countDown();
        Crowd.idle();
      }));
      held.await();
      for (int i = 0; i < threads; i++) {
        Thread waiter = Crowd.start("queued", () -> guard.hold(() -> {}));
        while (waiter.getState() == Thread.State.RUNNABLE) {
          Thread.sleep(1);
        }
      }
    }
  }

  /** For a monitor and for a lock: `threads` take turns at it for ever. Returns once each has had some. */
  public static void contend(int threads) throws InterruptedException {
    CountDownLatch turns = new CountDownLatch(threads * 10);
    for (Guard guard : new Guard[] {monitor(), reentrantLock()}) {
      for (int i = 0; i < threads; i++) {
        Crowd.start("contender", () -> {
          while (true) {
            guard.hold(() -> Thread.sleep(5));
            turns.countDown();
          }
        });
      }
    }
    turns.await();
  }

  /** Runs out of heap, and gives back only enough to reply. */
  public static void fillHeap() {
    try {
      while (true) {
        ballast = new Object[] {ballast, new byte[4096]};
      }
    } catch (OutOfMemoryError e) {
      for (int i = 0; i < 50; i++) {
        ballast = (Object[]) ballast[0];
      }
    }
  }

  /** By the MXBean: the threads deadlocked on anything, and on monitors alone. */
  public static String deadlocked() {
    ThreadMXBean bean = ManagementFactory.getThreadMXBean();
    return length(bean.findDeadlockedThreads()) + " " + length(bean.findMonitorDeadlockedThreads());
  }

  private static int length(long[] ids) {
    return ids == null ? 0 : ids.length;
  }
}
