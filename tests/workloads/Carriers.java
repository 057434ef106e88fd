import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import javax.management.JMException;
import javax.management.ObjectName;

/** Virtual threads, by reflection, since this is compiled for Java 8. */
public final class Carriers {
  /** A virtual thread keeps its carrier while it initialises a class, or waits for another to. This one never ends. */
  private static final class Trap {
    static {
      while (!Thread.interrupted()) {
        LockSupport.park();
      }
    }

    static void enter() {}
  }

  /** Fills `carriers` with virtual threads that stay mounted, and queues more. */
  public static void occupy(int carriers, int queued) throws ReflectiveOperationException, InterruptedException {
    Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
    CountDownLatch mounted = new CountDownLatch(carriers);
    Runnable stay = () -> {
      mounted.countDown();
      Trap.enter();
    };
    for (int i = 0; i < carriers; i++) {
      start.invoke(null, stay);
    }
    mounted.await();
    for (int i = 0; i < queued; i++) {
      start.invoke(null, stay);
    }
  }

  /** An attribute of VirtualThreadSchedulerMXBean. */
  public static Object bean(String attribute) throws JMException {
    ObjectName name = new ObjectName("jdk.management:type=VirtualThreadScheduler");
    return ManagementFactory.getPlatformMBeanServer().getAttribute(name, attribute);
  }
}
