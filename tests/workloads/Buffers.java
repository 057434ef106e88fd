import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;

/** Holds direct and mapped buffers. */
public final class Buffers {
  private static final List<ByteBuffer> held = new ArrayList<>();

  public static void direct(int bytes) {
    held.add(ByteBuffer.allocateDirect(bytes));
  }

  /** An offset within a page makes the mapping larger than the buffer. */
  public static void map(String path, int offset, int bytes) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
      held.add(file.getChannel().map(FileChannel.MapMode.READ_WRITE, offset, bytes));
    }
  }

  public static void release() {
    held.clear();
    System.gc();
  }

  /** What the MXBeans say, as the lines of a scrape with a semicolon after each. */
  public static String beans() {
    StringBuilder lines = new StringBuilder();
    for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
      String labels = "{pool=\"" + pool.getName() + "\"} ";
      lines.append("jvm_buffer_pool_used_buffers" + labels + pool.getCount() + ";");
      lines.append("jvm_buffer_pool_used_bytes" + labels + pool.getMemoryUsed() + ";");
      lines.append("jvm_buffer_pool_capacity_bytes" + labels + pool.getTotalCapacity() + ";");
    }
    return lines.toString();
  }
}
