import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;

/** Churns, spikes, leaks and freezes in turn, for ever. scripts/demo has the flags that it needs. */
public final class SampleApp {
  private static final int MIB = 1 << 20;
  private static final int LIVE_KIB = 16 * 1024;
  private static final int SPIKE_MIB = 150;
  private static final int FREEZE_SECONDS = 8;

  private static final ArrayDeque<byte[]> sessions = new ArrayDeque<>();
  private static final ArrayDeque<byte[]> orders = new ArrayDeque<>();
  private static volatile Object sink;

  public static void main(String[] arguments) throws InterruptedException {
    while (true) {
      churn(8, 0);
      spike();
      leak();
      churn(5, 0);
      freeze();
    }
  }

  /** Allocates like a server: about 50 MiB a second, of which the latest 16 MiB stay alive. */
  private static void churn(int seconds, int ordersInRound) throws InterruptedException {
    System.out.println(ordersInRound > 0 ? "Leaking: orders are kept for " + seconds + " s, among the garbage."
                                         : "Churning: short-lived objects for " + seconds + " s.");
    long start = System.nanoTime();
    while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(seconds)) {
      for (int i = 0; i < 1024; i++) {
        sessions.add(new byte[1024]);
        if (sessions.size() > LIVE_KIB) {
          sessions.remove();
        }
      }
      for (int i = 0; i < ordersInRound; i++) {
        remember();
      }
      Thread.sleep(20);
    }
  }

  private static void remember() {
    orders.add(new byte[1024]); // leak
  }

  /** Fills about two thirds of the heap, holds that for a while, and lets go. */
  private static void leak() throws InterruptedException {
    churn(16, 200);
    System.gc();
    churn(8, 0);
    orders.clear();
  }

  private static void spike() {
    System.out.println("Spiking: " + SPIKE_MIB + " MiB, freed again at once, too briefly for a scrape to see.");
    sink = new byte[SPIKE_MIB * MIB];
    sink = null;
    System.gc();
  }

  /** Asks for a collection while another thread is in a loop that cannot reach a safepoint. */
  private static void freeze() throws InterruptedException {
    for (int i = 0; i < 20_000; i++) {
      sink = spin(100);
    }
    int trial = 20_000_000;
    long start = System.nanoTime();
    sink = spin(trial);
    long rounds = trial * TimeUnit.SECONDS.toNanos(FREEZE_SECONDS) / (System.nanoTime() - start);

    System.out.println("Freezing: the JVM stops for about " + FREEZE_SECONDS + " s, and the exporter still answers.");
    Thread spinner = new Thread(() -> sink = spin((int) Math.min(rounds, Integer.MAX_VALUE - 1)), "spinner");
    spinner.start();
    Thread.sleep(100);
    System.gc();
    spinner.join();
  }

  /** Once compiled, a counted int loop has no safepoint poll under -XX:-UseCountedLoopSafepoints. */
  private static long spin(int rounds) {
    long value = 1;
    for (int i = 0; i < rounds; i++) {
      value = (value * 48_271 + i) % 2_147_483_647 % 1_000_000_007;
    }
    return value;
  }
}
