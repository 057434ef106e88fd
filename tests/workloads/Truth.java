import java.lang.management.ClassLoadingMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.management.ThreadMXBean;

/** What the JVM's own MXBeans say, under the exporter's names, in the text format with ';' for the ends of lines. */
public final class Truth {
  private static final StringBuilder out = new StringBuilder(1 << 14);

  public static String report() {
    out.setLength(0);
    usage("jvm_memory_", "area", "heap", ManagementFactory.getMemoryMXBean().getHeapMemoryUsage());
    usage("jvm_memory_", "area", "nonheap", ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage());
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      usage("jvm_memory_pool_", "pool", pool.getName(), pool.getUsage());
      usage("jvm_memory_pool_collection_", "pool", pool.getName(), pool.getCollectionUsage());
      add("jvm_memory_pool_peak_used_bytes", "pool", pool.getName(), pool.getPeakUsage().getUsed());
    }
    for (GarbageCollectorMXBean gc : ManagementFactory.getGarbageCollectorMXBeans()) {
      add("jvm_gc_collection_seconds_count", "gc", gc.getName(), gc.getCollectionCount());
      add("jvm_gc_collection_seconds_sum", "gc", gc.getName(), gc.getCollectionTime() / 1000.0);
    }
    ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
    add("jvm_classes_currently_loaded", classes.getLoadedClassCount());
    add("jvm_classes_loaded_total", classes.getTotalLoadedClassCount());
    add("jvm_classes_unloaded_total", classes.getUnloadedClassCount());
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    add("jvm_threads_current", threads.getThreadCount());
    add("jvm_threads_daemon", threads.getDaemonThreadCount());
    add("jvm_threads_peak", threads.getPeakThreadCount());
    add("jvm_threads_started_total", threads.getTotalStartedThreadCount());
    return out.toString();
  }

  public static long compilationMillis() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
  }

  /** By all threads, the agents' hidden ones too. It needs JDK 17.0.10 or later. */
  public static Object allocatedBytes() throws ReflectiveOperationException {
    return Class.forName("com.sun.management.ThreadMXBean")
        .getMethod("getTotalThreadAllocatedBytes")
        .invoke(ManagementFactory.getThreadMXBean());
  }

  public static String property(String name) {
    return System.getProperty(name);
  }

  /** Has `count` threads alive at once, and leaves one of them, a daemon, behind. */
  public static void threads(int count) throws InterruptedException {
    Thread[] threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      threads[i] = new Thread(Truth::sleep);
      threads[i].setDaemon(true);
      threads[i].start();
    }
    for (int i = 1; i < count; i++) {
      threads[i].interrupt();
      threads[i].join();
    }
  }

  private static void sleep() {
    try {
      Thread.sleep(Long.MAX_VALUE);
    } catch (InterruptedException expected) {
      // That is how the thread is told to end.
    }
  }

  private static void usage(String prefix, String label, String name, MemoryUsage usage) {
    if (usage != null) {
      add(prefix + "used_bytes", label, name, usage.getUsed());
      add(prefix + "committed_bytes", label, name, usage.getCommitted());
      add(prefix + "max_bytes", label, name, usage.getMax());
      add(prefix + "init_bytes", label, name, usage.getInit());
    }
  }

  private static void add(String family, String label, String name, double value) {
    add(family + "{" + label + "=\"" + name + "\"}", value);
  }

  private static void add(String series, double value) {
    out.append(series).append(' ').append(value).append(';');
  }
}
