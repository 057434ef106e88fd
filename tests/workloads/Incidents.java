import java.io.FileInputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** What the drills stage. Each command keeps to its rate by the clock, however little CPU it gets. */
public final class Incidents {
  private static final int TICKS_IN_SECOND = 10;

  private static final List<Object> kept = new ArrayList<>();
  private static volatile Object sink;
  private static volatile boolean spinning;

  private interface Step {
    void take() throws Exception;
  }

  /** Returns "done", or "ran out" at the first OutOfMemoryError, once it has let go of what it kept. */
  private static String repeat(int seconds, double timesInSecond, Step step) throws Exception {
    long start = System.nanoTime();
    long taken = 0;
    try {
      for (int tick = 1; tick <= seconds * TICKS_IN_SECOND; tick++) {
        for (; taken < timesInSecond * tick / TICKS_IN_SECOND; taken++) {
          step.take();
        }
        LockSupport.parkNanos(start + tick * 1_000_000_000L / TICKS_IN_SECOND - System.nanoTime());
      }
      return "done";
    } catch (OutOfMemoryError e) {
      kept.clear();
      Shapes.clear();
      return "ran out";
    }
  }

  /** Serves for that long, making garbage and replacing 1% as much of what is live, while that grows by `growMib`. */
  public static String serve(int seconds, int mibInSecond, int growMib) throws Exception {
    double[] liveMib = {Shapes.liveMib()};
    return repeat(seconds, mibInSecond, () -> {
      Shapes.run(1, 1, 0, 0, 0);
      liveMib[0] += (double) growMib / (seconds * mibInSecond);
      Shapes.keep((int) Math.round(liveMib[0])); // leak
    });
  }

  public static String leakLoaders(int seconds, int inSecond) throws Exception {
    byte[] code = Loaders.smallClass();
    return repeat(seconds, inSecond, () -> kept.add(new Loaders.Small(code)));
  }

  public static String churnLoaders(int seconds, int inSecond) throws Exception {
    byte[] code = Loaders.smallClass();
    return repeat(seconds, inSecond, () -> sink = new Loaders.Small(code));
  }

  public static String leakBuffers(int seconds, int kibInSecond) throws Exception {
    return repeat(seconds, kibInSecond / 64.0, () -> kept.add(ByteBuffer.allocateDirect(64 << 10)));
  }

  public static String churnBuffers(int seconds, int kibInSecond) throws Exception {
    return repeat(seconds, kibInSecond / 64.0, () -> sink = ByteBuffer.allocateDirect(64 << 10));
  }

  public static String leakThreads(int seconds, int inSecond) throws Exception {
    return repeat(seconds, inSecond, () -> Crowd.start("leaked", Crowd::idle));
  }

  public static String leakDescriptors(int seconds, int inSecond) throws Exception {
    return repeat(seconds, inSecond, () -> kept.add(new FileInputStream("/dev/null")));
  }

  /** As a native library would, unknown to any of the JVM's pools. */
  public static String leakNativeMemory(int seconds, int kibInSecond) throws Exception {
    Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object unsafe = instance.get(null);
    Method allocate = unsafe.getClass().getMethod("allocateMemory", long.class);
    Method touch = unsafe.getClass().getMethod("setMemory", long.class, long.class, byte.class);
    long size = 64 << 10;
    return repeat(
        seconds, kibInSecond / 64.0, () -> touch.invoke(unsafe, allocate.invoke(unsafe, size), size, (byte) 1));
  }

  public static void spin(int seconds) {
    for (long end = System.nanoTime() + seconds * 1_000_000_000L; System.nanoTime() < end;) {
      spinning = true;
    }
  }

  /** Makes garbage as fast as it can. */
  public static void flood(int seconds) throws InterruptedException {
    for (long end = System.nanoTime() + seconds * 1_000_000_000L; System.nanoTime() < end;) {
      Shapes.run(8, 2, 0, 0, 0);
    }
  }
}
