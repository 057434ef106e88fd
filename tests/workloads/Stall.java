import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.locks.LockSupport;

/** Keeps the JVM from reaching a safepoint. Needs -Xbatch -XX:-TieredCompilation -XX:-UseCountedLoopSafepoints. */
public final class Stall {
  private static volatile int turn;
  private static volatile long divisor = 3;

  /**
   * Stalls until the first byte of a file is not '0'. No Java thread could say so, since all the others are stopped.
   */
  public static void until(String path) throws IOException, InterruptedException {
    ByteBuffer flag;
    try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
      flag = file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, 1);
    }
    for (int i = 0; i < 20_000; i++) {
      spin(flag, 10);
    }
    // It stays, as a pool's thread would, and so can be asked where it stopped.
    Thread spinner = new Thread(() -> {
      spin(flag, Integer.MAX_VALUE - 1);
      while (true) {
        LockSupport.park();
      }
    }, "spinner-1");
    spinner.setDaemon(true);
    System.out.println("spinning");
    spinner.start();
    while (turn < 100) {
      Thread.sleep(1);
    }
    System.gc();
  }

  /** Compiled, a counted loop has no safepoint poll. The divisions make its two billion turns last a minute or so. */
  private static long spin(ByteBuffer flag, int turns) {
    long value = 0;
    for (int i = 0; i < turns; i++) {
      turn = i;
      if (flag.get(0) != '0') {
        break;
      }
      long by = divisor | 1;
      value = (value + Long.MAX_VALUE / 2) / by / by / by / by / by / by;
    }
    return value;
  }
}
