import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.util.Date;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;
import javax.management.MBeanServerBuilder;
import javax.management.MBeanServerDelegate;
import javax.management.ObjectName;

/** MBeans in the domain `app`, one a command, that behave well or badly. */
public final class Beans {
  private static final CountDownLatch release = new CountDownLatch(1);
  private static final Map<String, Object> dynamic = new ConcurrentHashMap<>();
  private static final AtomicLong calls = new AtomicLong();

  public interface OneMBean {
    Object getValue() throws Exception;

    long getSteady();
  }

  public static final class One implements OneMBean {
    private final Callable<Object> value;

    One(Callable<Object> value) {
      this.value = value;
    }

    @Override
    public Object getValue() throws Exception {
      return value.call();
    }

    @Override
    public long getSteady() {
      return 1;
    }
  }

  /** Its attributes are the entries of a map. It answers in an order of its own, and declares each a double. */
  public static class Entries implements DynamicMBean {
    private final Map<String, Object> entries;

    Entries(Map<String, Object> entries) {
      this.entries = entries;
    }

    @Override
    public Object getAttribute(String name) {
      return entries.get(name);
    }

    @Override
    public AttributeList getAttributes(String[] names) {
      AttributeList list = new AttributeList();
      for (int i = names.length - 1; i >= 0; i--) {
        list.add(new Attribute(names[i], entries.get(names[i])));
      }
      return list;
    }

    @Override
    public MBeanInfo getMBeanInfo() {
      return new MBeanInfo("Entries", "",
          entries.keySet()
              .stream()
              .map(name -> new MBeanAttributeInfo(name, "double", name, true, false, false))
              .toArray(MBeanAttributeInfo[] ::new),
          null, null, null);
    }

    @Override
    public void setAttribute(Attribute attribute) {}

    @Override
    public AttributeList setAttributes(AttributeList list) {
      return null;
    }

    @Override
    public Object invoke(String name, Object[] arguments, String[] types) {
      return null;
    }
  }

  /** For javax.management.builder.initial: a server that is not of the JDK's class. */
  public static final class Builder extends MBeanServerBuilder {
    @Override
    public MBeanServer newMBeanServer(String domain, MBeanServer outer, MBeanServerDelegate delegate) {
      MBeanServer inner = super.newMBeanServer(domain, outer, delegate);
      return (MBeanServer) Proxy.newProxyInstance(
          Beans.class.getClassLoader(), new Class<?>[] {MBeanServer.class}, (proxy, method, arguments) -> {
            try {
              return method.invoke(inner, arguments);
            } catch (InvocationTargetException e) {
              throw e.getCause();
            }
          });
    }
  }

  public static void chooseBuilder() {
    System.setProperty("javax.management.builder.initial", Builder.class.getName());
  }

  public static boolean hasOwnServer() {
    return Proxy.isProxyClass(ManagementFactory.getPlatformMBeanServer().getClass());
  }

  private static void add(String type, Object bean) throws JMException {
    ManagementFactory.getPlatformMBeanServer().registerMBean(bean, new ObjectName("app:type=" + type));
  }

  public static void remove(String type) throws JMException {
    ManagementFactory.getPlatformMBeanServer().unregisterMBean(new ObjectName("app:type=" + type));
  }

  public static void constant(String type, long value) throws JMException {
    add(type, new One(() -> value));
  }

  public static void many(int first, int count) throws JMException {
    for (int i = first; i < first + count; i++) {
      constant("Many,number=" + i, i);
    }
  }

  /** Its value is how often it has been read. */
  public static void counting(String type) throws JMException {
    add(type, new One(calls::incrementAndGet));
  }

  public static long calls() {
    return calls.get();
  }

  public static void hanging(String type) throws JMException {
    add(type, new One(() -> {
      release.await();
      return 5;
    }));
  }

  /** Once it is registered, asking for its attributes never returns. */
  public static void undescribable() throws JMException {
    AtomicLong registered = new AtomicLong();
    add("Undescribable", new Entries(new TreeMap<>()) {
      @Override
      public MBeanInfo getMBeanInfo() {
        while (registered.get() != 0 && release.getCount() != 0) {
          java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
        }
        return super.getMBeanInfo();
      }
    });
    registered.set(1);
  }

  public static void repetitive() throws JMException {
    add("Repetitive", new Entries(java.util.Collections.singletonMap("a", 1)) {
      @Override
      public MBeanInfo getMBeanInfo() {
        MBeanAttributeInfo only = super.getMBeanInfo().getAttributes()[0];
        return new MBeanInfo("Entries", "", new MBeanAttributeInfo[] {only, only}, null, null, null);
      }
    });
  }

  public static void insatiable(String type) throws JMException {
    add(type, new One(() -> new long[1 << 30]));
  }

  public static void release() {
    release.countDown();
  }

  public static void slow(String type, int milliseconds) throws JMException {
    add(type, new One(() -> {
      Thread.sleep(milliseconds);
      return milliseconds;
    }));
  }

  public static void throwing(String type) throws JMException {
    add(type, new One(() -> { throw new StackOverflowError("a secret"); }));
  }

  public static void dynamic() throws JMException {
    add("Dynamic", new Entries(dynamic));
  }

  public static void put(String attribute, long value) {
    dynamic.put(attribute, value);
  }

  public static void drop(String attribute) {
    dynamic.remove(attribute);
  }

  public static void wide(String type, int attributes) throws JMException {
    Map<String, Object> entries = new TreeMap<>();
    for (int i = 0; i < attributes; i++) {
      entries.put("a" + i, i);
    }
    add(type, new Entries(entries));
  }

  public static void odd() throws JMException {
    Map<String, Object> entries = new TreeMap<>();
    entries.put("big", 1.5e10);
    entries.put("small", 1e-4);
    entries.put("single", 0.1f);
    entries.put("largest", Long.MAX_VALUE);
    entries.put("decimal", new BigDecimal("1E+3"));
    entries.put("atomic", new AtomicLong(-4));
    entries.put("yes", true);
    entries.put("date", new Date(1_700_000_000_500L));
    entries.put("present", Optional.of(3));
    entries.put("absent", Optional.empty());
    entries.put("state", Thread.State.NEW);
    entries.put("text", "\"q\"\\ \u0000 \uD83D\uDE00 \uD83D");
    entries.put("array", new int[] {1});
    entries.put("letter", 'c');
    entries.put("nothing", null);
    add("Odd", new Entries(entries));
  }
}
