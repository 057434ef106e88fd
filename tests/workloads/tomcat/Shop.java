import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** An application in Tomcat that remembers every order, beside a bounded cache of pages and each request's garbage. */
public final class Shop {
  private static final int ORDER_BYTES = 40 << 10;

  private static final class Orders {
    static final Map<String, byte[]> all = new ConcurrentHashMap<>();

    static void remember(String id) {
      all.put(id, new byte[ORDER_BYTES]); // leak
    }
  }

  @SuppressWarnings("serial")
  private static final class Checkout extends HttpServlet {
    private static final ArrayDeque<byte[]> pages = new ArrayDeque<>();

    @Override
    protected synchronized void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
      String id = request.getParameter("order");
      pages.add(("<p>" + id + "</p>").repeat(5_000).getBytes());
      if (pages.size() > 200) {
        pages.remove();
      }
      Orders.remember(id);
      response.getOutputStream().write(pages.getLast(), 0, 2_000);
    }
  }

  /** Serves on loopback, and sends orders at that rate until the heap is full. `folder` is Tomcat's to write in. */
  public static String run(String folder, int mibInSecond) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(folder);
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, "checkout", new Checkout());
    context.addServletMappingDecoded("/*", "checkout");
    tomcat.start();
    try {
      for (int order = 0;; order++) {
        long due = System.nanoTime() + 1_000_000_000L * ORDER_BYTES / ((long) mibInSecond << 20);
        URL url = new URL("http", "127.0.0.1", tomcat.getConnector().getLocalPort(), "/?order=" + order);
        try (InputStream reply = url.openStream()) {
          reply.readAllBytes();
        }
        LockSupport.parkNanos(due - System.nanoTime());
      }
    } catch (IOException | OutOfMemoryError e) {
      Orders.all.clear();
      return "ran out";
    }
  }
}
