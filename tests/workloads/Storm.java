import java.io.IOException;
import java.nio.ByteBuffer;

/** Keeps all that the exporter counts on the move. */
public final class Storm {
  private static volatile Object sink;

  /** Young and full collections, spikes, threads and buffers, until a byte comes on standard input. */
  public static void rage() throws IOException, InterruptedException {
    while (System.in.available() == 0) {
      Thread thread = new Thread(() -> Heap.churn(8));
      thread.start();
      Heap.serve(8, 2, 0);
      thread.join();
      sink = ByteBuffer.allocateDirect(1024);
      Heap.spike(20, 1);
      Thread.sleep(20);
    }
    System.in.read();
  }
}
