import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.net.InetSocketAddress;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.jms.Connection;
import javax.jms.MessageProducer;
import javax.jms.Session;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.apache.catalina.Context;
import org.apache.catalina.Wrapper;
import org.apache.catalina.startup.Tomcat;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** Debian's Tomcat, ZooKeeper and ActiveMQ, on loopback. Each gets a folder to write in, and does `work` things. */
public final class Servers {
  private static final List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
  private static Tomcat tomcat;
  private static Path application;

  /** Ten applications, of which the first gets the requests. */
  public static void tomcat(String folder, int work) throws Exception {
    Logger.getLogger("").setLevel(Level.SEVERE);
    application = Path.of(folder, "application");
    Path classes = Files.createDirectories(application.resolve("WEB-INF/classes"));
    for (String file : List.of("Tenant.class", "Tenant$Orders.class", "Tenant$OrdersMBean.class")) {
      try (InputStream code = Servers.class.getResourceAsStream(file)) {
        Files.copy(code, classes.resolve(file));
      }
    }
    tomcat = new Tomcat();
    tomcat.setBaseDir(folder);
    // As in server.xml; it is the domain of the beans.
    tomcat.getEngine().setName("Catalina");
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    for (int i = 0; i < 10; i++) {
      deploy("/shop" + i);
    }
    tomcat.start();
    for (int i = 0; i < work; i++) {
      try (InputStream reply =
               new URL("http", "127.0.0.1", tomcat.getConnector().getLocalPort(), "/shop0/").openStream()) {
        reply.readAllBytes();
      }
    }
  }

  public static int tomcatPort() {
    return tomcat.getConnector().getLocalPort();
  }

  private static void deploy(String path) {
    Context context = tomcat.addContext(path, application.toString());
    Wrapper servlet = Tomcat.addServlet(context, "tenant", "Tenant");
    servlet.setLoadOnStartup(1);
    context.addServletMappingDecoded("/*", "tenant");
  }

  public static void redeploy() throws Exception {
    Context context = (Context) tomcat.getHost().findChild("/shop9");
    loaders.add(new WeakReference<>(context.getLoader().getClassLoader()));
    tomcat.getHost().removeChild(context);
    deploy("/shop9");
    ((Wrapper) tomcat.getHost().findChild("/shop9").findChild("tenant")).load();
  }

  /** Of the applications that have been replaced. */
  public static long liveLoaders() {
    System.gc();
    return loaders.stream().filter(loader -> loader.get() != null).count();
  }

  public static void zookeeper(String folder, int work) throws Exception {
    ServerCnxnFactory connections = ServerCnxnFactory.createFactory(new InetSocketAddress("127.0.0.1", 0), 10);
    connections.startup(new ZooKeeperServer(Path.of(folder).toFile(), Path.of(folder).toFile(), 2_000));
    ZooKeeper client = new ZooKeeper("127.0.0.1:" + connections.getLocalPort(), 40_000, event -> {});
    for (int i = 0; i < work; i++) {
      client.create("/node" + i, new byte[10], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
    }
  }

  public static void activemq(String folder, int work) throws Exception {
    BrokerService broker = new BrokerService();
    broker.setDataDirectory(folder);
    broker.setPersistent(false);
    broker.getManagementContext().setCreateConnector(false);
    broker.start();
    Connection connection = new ActiveMQConnectionFactory("vm://localhost").createConnection();
    Session session = connection.createSession(true, Session.SESSION_TRANSACTED);
    MessageProducer orders = session.createProducer(session.createQueue("orders"));
    for (int i = 0; i < work; i++) {
      orders.send(session.createTextMessage("order " + i));
    }
    session.commit();
  }
}
