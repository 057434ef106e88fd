package jvmexporter.mbeans;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.DynamicMBean;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerDelegate;
import javax.management.MBeanServerFactory;
import javax.management.MBeanServerNotification;
import javax.management.Notification;
import javax.management.NotificationListener;
import javax.management.ObjectInstance;
import javax.management.ObjectName;

/** Follows which beans there are, and gives each a slot. One thread at a time may change it. */
final class Catalogue implements NotificationListener {
  /** With more changes than this between two looks, it starts afresh. */
  private static final int MOST_CHANGES = 10_000;

  /** Null while the application has made no platform server. */
  final MBeanServer server;
  /** Null unless the server is the JDK's own, which announces every change. */
  private final Object interceptor;
  private final Map<ObjectName, DynamicMBean> withoutServer;
  private final String[] queries;

  private final Queue<ObjectName> changes = new ConcurrentLinkedQueue<>();
  private final AtomicInteger changeCount = new AtomicInteger(MOST_CHANGES + 1);

  private final Map<ObjectName, Bean> known = new HashMap<>();
  private final Queue<ObjectName> gone = new ArrayDeque<>();
  private final Queue<ObjectName> come = new ArrayDeque<>();
  private final Queue<Integer> freeSlots = new ArrayDeque<>();
  private volatile Bean[] slots = new Bean[64];

  /** `queries` are patterns that between them find every bean of interest. */
  Catalogue(MBeanServer server, String[] queries) throws JMException {
    this.server = server;
    this.queries = queries;
    withoutServer = server == null ? PlatformBeans.wrapAll() : null;
    interceptor = interceptorOf(server);
    if (interceptor != null) {
      server.addNotificationListener(MBeanServerDelegate.DELEGATE_NAME, this, null, null);
    }
  }

  /** Unlike ManagementFactory, it does not make one, which would fix the server's builder and the LogManager. */
  static MBeanServer findPlatformServer() throws JMException {
    for (MBeanServer server : MBeanServerFactory.findMBeanServer(null)) {
      if (server.isRegistered(new ObjectName("java.lang:type=Runtime"))) {
        return server;
      }
    }
    return null;
  }

  private static Object interceptorOf(MBeanServer server) throws JMException {
    if (server == null || !server.getClass().getName().equals("com.sun.jmx.mbeanserver.JmxMBeanServer")) {
      return null;
    }
    try {
      Object interceptor = Internals.interceptorOf(server);
      Internals.beanOf(interceptor, MBeanServerDelegate.DELEGATE_NAME);
      return interceptor;
    } catch (LinkageError unknownJdk) {
      return null;
    }
  }

  void close() throws JMException {
    if (interceptor != null) {
      server.removeNotificationListener(MBeanServerDelegate.DELEGATE_NAME, this);
    }
  }

  /** On the application's threads, which nothing of ours may fail. */
  @Override
  public void handleNotification(Notification notification, Object handback) {
    try {
      if (changeCount.get() <= MOST_CHANGES && changeCount.incrementAndGet() <= MOST_CHANGES) {
        changes.add(((MBeanServerNotification) notification).getMBeanName());
      }
    } catch (OutOfMemoryError | ClassCastException lost) {
      changeCount.set(MOST_CHANGES + 1);
    }
  }

  Bean at(int slot) {
    return slots[slot];
  }

  /** Finds out what has changed, for `tell`. */
  void look() throws JMException {
    if (interceptor == null) {
      compareWith(server == null ? withoutServer.keySet() : queryAll());
    } else if (changeCount.getAndSet(0) > MOST_CHANGES) {
      changes.clear();
      gone.addAll(known.keySet());
      come.addAll(server.queryNames(null, null));
    } else {
      Set<ObjectName> changed = new HashSet<>();
      for (ObjectName name = changes.poll(); name != null; name = changes.poll()) {
        changed.add(name);
      }
      for (ObjectName name : changed) {
        gone.add(name);
        come.addAll(server.queryNames(name, null));
      }
    }
  }

  /** Some servers leave beans out of queryNames. */
  private Set<ObjectName> queryAll() throws JMException {
    Set<ObjectName> names = new HashSet<>();
    for (String query : queries) {
      for (ObjectInstance instance : server.queryMBeans(query.isEmpty() ? null : new ObjectName(query), null)) {
        names.add(instance.getObjectName());
      }
    }
    return names;
  }

  private void compareWith(Set<ObjectName> names) {
    for (ObjectName name : known.keySet()) {
      if (!names.contains(name)) {
        gone.add(name);
      }
    }
    for (ObjectName name : names) {
      if (!known.containsKey(name)) {
        come.add(name);
      }
    }
  }

  /** Applies and writes some of the changes. Returns whether that was all. */
  boolean tell(Out out) {
    while (!gone.isEmpty() && !out.isFull()) {
      Bean bean = known.remove(gone.remove());
      if (bean != null) {
        slots[bean.slot] = null;
        freeSlots.add(bean.slot);
        out.record('-', bean.slot);
      }
    }
    while (!come.isEmpty() && !out.isFull()) {
      add(come.remove(), out);
    }
    return gone.isEmpty() && come.isEmpty();
  }

  private void add(ObjectName name, Out out) {
    DynamicMBean direct = withoutServer == null ? null : withoutServer.get(name);
    try {
      direct = interceptor == null ? direct : Internals.beanOf(interceptor, name);
    } catch (InstanceNotFoundException goneAgain) {
      return;
    }
    if (known.containsKey(name)) {
      return;
    }
    Bean bean = new Bean(freeSlots.isEmpty() ? known.size() : freeSlots.remove(), name, direct);
    if (bean.slot == slots.length) {
      slots = Arrays.copyOf(slots, 2 * slots.length);
    }
    slots[bean.slot] = bean;
    known.put(name, bean);
    out.record('+', bean.slot);
    out.putText(name.toString());
  }
}
