import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Scanner;

/** Stands in for whatever Alertmanager notifies. */
public final class Webhook {
  /** From now on, prints the body of each request to this loopback port as a line that starts with "posted ". */
  public static void listen(int port) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), port), 0);
    server.createContext("/", exchange -> {
      System.out.println("posted " + new Scanner(exchange.getRequestBody(), "UTF-8").nextLine());
      exchange.sendResponseHeaders(200, -1);
      exchange.close();
    });
    server.start();
  }
}
