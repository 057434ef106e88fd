import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.net.StandardProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.LogManager;
import java.util.stream.Collectors;
import javax.management.MBeanServerFactory;
import javax.management.NotificationEmitter;

/** Does what an application might do, and would find changed by a careless agent. */
public final class Bystander {
  private static final AtomicInteger notifications = new AtomicInteger();

  public static final class OwnLogManager extends LogManager {}

  public static String chooseLogManager() {
    System.setProperty("java.util.logging.manager", "Bystander$OwnLogManager");
    return LogManager.getLogManager().getClass().getSimpleName();
  }

  public static void preferIpv4() {
    System.setProperty("java.net.preferIPv4Stack", "true");
  }

  public static boolean hasIpv6() throws IOException {
    try {
      DatagramChannel.open(StandardProtocolFamily.INET6).close();
      return true;
    } catch (UnsupportedOperationException e) {
      return false;
    }
  }

  public static int mbeanServers() {
    return MBeanServerFactory.findMBeanServer(null).size();
  }

  public static boolean canOpenJavaLang() throws NoSuchFieldException {
    try {
      String.class.getDeclaredField("value").setAccessible(true);
      return true;
    } catch (RuntimeException e) {
      return false;
    }
  }

  /** The signals that a child process finds blocked or ignored. */
  public static String signalsOfChild() throws IOException {
    Process child = new ProcessBuilder("grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status").start();
    try (BufferedReader out = new BufferedReader(new InputStreamReader(child.getInputStream(), "UTF-8"))) {
      return out.lines().collect(Collectors.joining(" "));
    }
  }

  /** Uses the classes that the exporter initialises: those behind lambdas, and the MXBeans. */
  public static boolean canManage() {
    long id = ManagementFactory.getThreadMXBean().getAllThreadIds()[0];
    ManagementFactory.getThreadMXBean().getThreadInfo(id);
    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
    return ManagementFactory.getGarbageCollectorMXBeans().stream().allMatch(GarbageCollectorMXBean::isValid)
        && ManagementFactory.getMemoryPoolMXBeans().stream().allMatch(pool -> pool.getUsage() != null);
  }

  /** The sum of the thresholds of all pools, of both kinds. */
  public static long thresholds() {
    long sum = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      sum += pool.isUsageThresholdSupported() ? pool.getUsageThreshold() : 0;
      sum += pool.isCollectionUsageThresholdSupported() ? pool.getCollectionUsageThreshold() : 0;
    }
    return sum;
  }

  /** Sets a threshold on Serial's old pool, and listens to every collector. */
  public static void watch(long threshold) {
    old().setUsageThreshold(threshold);
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector).addNotificationListener((n, h) -> notifications.incrementAndGet(), null, null);
    }
  }

  public static long crossings() {
    return old().getUsageThresholdCount();
  }

  public static int notifications() {
    return notifications.get();
  }

  public static long peak() {
    return old().getPeakUsage().getUsed();
  }

  public static void resetPeak() {
    old().resetPeakUsage();
  }

  private static MemoryPoolMXBean old() {
    return ManagementFactory.getMemoryPoolMXBeans()
        .stream()
        .filter(pool -> pool.getName().equals("Tenured Gen"))
        .findAny()
        .get();
  }
}
