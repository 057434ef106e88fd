import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Many threads, in chosen states and under chosen names, and many class loaders. */
public final class Crowd {
  private static final List<Thread> workers = new ArrayList<>();
  private static final List<Class<?>> classes = new ArrayList<>();
  private static volatile Object sink;

  interface Task {
    void run() throws InterruptedException;
  }

  /** Starts a daemon thread with a small stack, which an interrupt ends. */
  static Thread start(String name, Task task) {
    Runnable run = () -> {
      try {
        task.run();
      } catch (InterruptedException e) {
        // Asked to end.
      }
    };
    Thread thread = new Thread(null, run, name, 128 << 10);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  static void idle() throws InterruptedException {
    new CountDownLatch(1).await();
  }

  public static void waiting(int threads) {
    for (int i = 0; i < threads; i++) {
      start("idle-" + i, Crowd::idle);
    }
  }

  /** Threads that read an empty FIFO. Thousands start far sooner than parked ones, whose futexes share a few lists. */
  public static void reading(int threads, String fifo) throws IOException {
    RandomAccessFile file = new RandomAccessFile(fifo, "rw");
    for (int i = 0; i < threads; i++) {
      start("reader-" + i, () -> {
        try {
          file.read();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      });
    }
  }

  public static void sleeping(int threads) {
    for (int i = 0; i < threads; i++) {
      start("sleeper-" + i, () -> Thread.sleep(Long.MAX_VALUE));
    }
  }

  /** A thread whose overrides fail, as does whatever runs them. */
  public static void overriding() {
    Thread thread = new Thread() {
      @Override
      public State getState() {
        throw new IllegalStateException();
      }

      @Override
      public void run() {
        while (true) {
          LockSupport.park();
        }
      }
    };
    thread.setDaemon(true);
    thread.start();
  }

  public static void oddNames() {
    String[] names = {"say \"hi\" \\", "two\nlines", "party \ud83c\udf89", "nul \0", "nul \ud83c", "", "42",
        new String(new char[5000]).replace('\0', '\u20ac')};
    for (String name : names) {
      start(name, Crowd::idle);
    }
  }

  /** Threads called worker-N that each allocate `mib` and then idle. Returns once they all do. */
  public static void work(int threads, int mib) throws InterruptedException {
    for (int i = 0; i < threads; i++) {
      CountDownLatch done = new CountDownLatch(1);
      Thread worker = start("worker-" + i, () -> {
        for (int kib = 0; kib < mib * 1024; kib++) {
          sink = new byte[1024];
        }
        done.countDown();
        idle();
      });
      done.await();
      while (worker.getState() != Thread.State.WAITING) {
        Thread.sleep(1);
      }
      workers.add(worker);
    }
  }

  /** The workers' CPU nanoseconds and allocated bytes, by the MXBean. */
  public static String workDone() {
    com.sun.management.ThreadMXBean bean = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    return workers.stream().mapToLong(worker -> bean.getThreadCpuTime(worker.getId())).sum() + " "
        + workers.stream().mapToLong(worker -> bean.getThreadAllocatedBytes(worker.getId())).sum();
  }

  public static void endWork() throws InterruptedException {
    for (Thread worker : workers) {
      worker.interrupt();
      worker.join();
    }
    workers.clear();
  }

  /** What the MXBean says, as the lines of a scrape with a semicolon after each. */
  public static String states() {
    ThreadMXBean bean = ManagementFactory.getThreadMXBean();
    int[] counts = new int[Thread.State.values().length];
    for (ThreadInfo info : bean.getThreadInfo(bean.getAllThreadIds(), 0)) {
      if (info != null) {
        counts[info.getThreadState().ordinal()]++;
      }
    }
    StringBuilder lines = new StringBuilder("jvm_threads_state{state=\"UNKNOWN\"} 0;");
    for (Thread.State state : Thread.State.values()) {
      lines.append("jvm_threads_state{state=\"" + state + "\"} " + counts[state.ordinal()] + ";");
    }
    return lines.toString();
  }

  /** Keeps that many class loaders alive, each with a class of its own. */
  public static void loaders(int count) throws IOException {
    byte[] code = new byte[4096];
    int length = 0;
    try (InputStream in = Crowd.class.getResourceAsStream("Crowd$Task.class")) {
      for (int read; (read = in.read(code, length, code.length - length)) > 0;) {
        length += read;
      }
    }
    for (int i = 0; i < count; i++) {
      classes.add(new Loader().define(code, length));
    }
  }

  private static final class Loader extends ClassLoader {
    Class<?> define(byte[] code, int length) {
      return defineClass(null, code, 0, length);
    }
  }
}
