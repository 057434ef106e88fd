import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;

/** Objects whose finalizers never return, so that all but the first stay in the queue. */
public final class Finalizers {
  @Override
  @SuppressWarnings({"deprecation", "removal"})
  protected void finalize() {
    while (true) {
      LockSupport.park();
    }
  }

  public static void clog(int objects) throws InterruptedException {
    for (int i = 0; i < objects; i++) {
      new Finalizers();
    }
    while (pending() < objects - 1) {
      System.gc();
      Thread.sleep(20);
    }
  }

  @SuppressWarnings("deprecation")
  public static int pending() {
    return ManagementFactory.getMemoryMXBean().getObjectPendingFinalizationCount();
  }
}
