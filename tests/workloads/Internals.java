import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;

/** Gives HotSpot's own statistics something to count, and asks the JVM for them. */
public final class Internals {
  private static final List<Object> kept = new ArrayList<>();
  private static volatile long sink;

  private static final class Loader extends ClassLoader {
    void define(byte[] bytes) {
      defineClass(null, bytes, 0, bytes.length);
    }
  }

  private static final class Item {}

  /** An attribute of the MXBean java.lang:type=OperatingSystem. */
  public static Object system(String attribute) throws JMException {
    return ManagementFactory.getPlatformMBeanServer().getAttribute(
        new ObjectName("java.lang:type=OperatingSystem"), attribute);
  }

  public static long startMillis() {
    return ManagementFactory.getRuntimeMXBean().getStartTime();
  }

  /** Keeps `count` class loaders, each with one class. */
  public static void loaders(int count) throws java.io.IOException {
    byte[] buffer = new byte[4096];
    int size = 0;
    try (java.io.InputStream in = Internals.class.getResourceAsStream("Internals$Item.class")) {
      for (int read; (read = in.read(buffer, size, buffer.length - size)) > 0;) {
        size += read;
      }
    }
    for (int i = 0; i < count; i++) {
      Loader loader = new Loader();
      loader.define(java.util.Arrays.copyOf(buffer, size));
      kept.add(loader);
    }
  }

  public static void items(int count) {
    for (int i = 0; i < count; i++) {
      kept.add(new Item());
    }
  }

  public static void array(int kib) {
    kept.add(new byte[kib * 1024]);
  }

  /** Makes a thread block on a monitor, `times` times. */
  public static void contend(int times) throws InterruptedException {
    for (int i = 0; i < times; i++) {
      Object lock = new Object();
      Thread waiter = new Thread(() -> {
        synchronized (lock) {
          sink++;
    }
  });
  synchronized (lock) {
    waiter.start();
    while (waiter.getState() != Thread.State.BLOCKED) {
      Thread.sleep(1);
    }
  }
  waiter.join();
}
}
}
