import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Uses up the process's file descriptors. */
public final class Descriptors {
  private static final List<FileInputStream> held = new ArrayList<>();

  /** Returns how many more it has opened. */
  public static int exhaust() {
    int before = held.size();
    try {
      while (true) {
        held.add(new FileInputStream("/dev/null"));
      }
    } catch (IOException e) {
      return held.size() - before;
    }
  }

  public static void release() throws IOException {
    for (FileInputStream file : held) {
      file.close();
    }
    held.clear();
  }
}
