package jvmexporter.mbeans;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.management.Attribute;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.MBeanInfo;
import javax.management.MBeanServer;

/**
 * One thread's jobs, which the library gives it: see hooks/mbeans/hand.h. A thread that a getter holds up is left
 * behind, so nothing that it may yet do changes what another thread's answers mean.
 */
final class Reader {
  private static final int POSITION = 0;
  private static final int IS_ABANDONED = 4;
  private static final int ENTRY_HEAD = 4;
  /** The flags of an entry. */
  private static final int CHECKED = 1;
  private static final int TIMED = 2;
  private static final Object MISSING = new Object();

  private static volatile Catalogue catalogue;

  /** The library reads `out` and fills `plan`. */
  final Out out = new Out();
  int[] plan = new int[0];

  private final Values values = new Values(out);
  private final ByteBuffer signals;

  Reader(ByteBuffer signals) {
    this.signals = signals.order(ByteOrder.nativeOrder());
  }

  static void close() throws JMException {
    Catalogue last = catalogue;
    catalogue = null;
    if (last != null) {
      last.close();
    }
  }

  /** `queries` are patterns, one a line, with an empty one for all beans. Returns whether all changes are written. */
  boolean discover(String queries, boolean goesOn) throws JMException {
    out.clear();
    Catalogue beans = catalogue;
    if (!goesOn) {
      MBeanServer server = beans != null && beans.server != null ? null : Catalogue.findPlatformServer();
      if (beans == null || server != null) {
        beans = new Catalogue(server, queries.split("\n"));
        if (signals.getInt(IS_ABANDONED) != 0) {
          beans.close();
          return true;
        }
        catalogue = beans;
        out.record('*', 0);
      }
      beans.look();
    }
    return beans.tell(out);
  }

  void reservePlan(int size) {
    if (plan.length < size) {
      plan = new int[size];
    }
  }

  /** Writes an answer for each of the plan's first entries, and at least for one. */
  void visit(int size) {
    out.clear();
    Catalogue beans = catalogue;
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    // After an OutOfMemoryError the library looks at the heap before anything more is read.
    values.ranOut = false;
    for (int at = 0; at < size && !out.isFull() && !values.ranOut && signals.getInt(IS_ABANDONED) == 0;
        at += ENTRY_HEAD + plan[at + 3]) {
      signals.putInt(POSITION, plan[at]);
      int start = out.size;
      boolean isTimed = (plan[at + 2] & TIMED) != 0;
      long began = isTimed ? System.nanoTime() : 0;
      try {
        visit(beans.server, beans.at(plan[at]), at);
      } catch (Throwable error) {
        out.size = start;
        values.writeError(-1, error);
      }
      if (isTimed) {
        out.record('T', (int) Math.min((System.nanoTime() - began) / 1000, Integer.MAX_VALUE));
      }
      out.record('.', plan[at]);
    }
    signals.putInt(POSITION, -1);
    Thread.currentThread().setContextClassLoader(loader);
  }

  private void visit(MBeanServer server, Bean bean, int at) throws JMException {
    DynamicMBean direct = bean.get();
    if (direct == null && bean.isDirect) {
      return;
    }
    Description description = bean.description;
    boolean isKnown = description != null && description.edition == plan[at + 1];
    if (!isKnown || (plan[at + 2] & CHECKED) != 0) {
      MBeanInfo info = direct != null ? direct.getMBeanInfo() : server.getMBeanInfo(bean.name);
      if (!isKnown || !description.matches(info)) {
        boolean isFixed = direct != null && isTheJdksWrapper(direct.getClass().getSuperclass());
        bean.description = new Description(info, isFixed, out);
        return;
      }
    }
    out.record('V', 0);
    int first = at + ENTRY_HEAD;
    int count = plan[at + 3];
    if (description.isFixed()) {
      for (int i = first; i < first + count && !values.ranOut; i++) {
        readOne(server, bean, direct, description.names, plan[i], true);
      }
    } else if (count > 0) {
      readTogether(server, bean, direct, description.names, first, count);
    }
  }

  private static boolean isTheJdksWrapper(Class<?> type) {
    return type != null && type.getName().equals("com.sun.jmx.mbeanserver.MBeanSupport");
  }

  /** A `request` is twice the attribute's index, and one more if it also makes a label. */
  private void readOne(
      MBeanServer server, Bean bean, DynamicMBean direct, String[] names, int request, boolean keepsValue) {
    String name = names[request / 2];
    try {
      Object value = direct != null ? direct.getAttribute(name) : server.getAttribute(bean.name, name);
      if (keepsValue) {
        values.write(request / 2, name, value, request % 2 != 0);
      }
    } catch (Throwable error) {
      values.writeError(request / 2, error);
    }
  }

  private void readTogether(MBeanServer server, Bean bean, DynamicMBean direct, String[] names, int first, int count) {
    String[] asked = new String[count];
    for (int i = 0; i < count; i++) {
      asked[i] = names[plan[first + i] / 2];
    }
    Object[] answers = null;
    try {
      String[] copy = asked.clone();
      answers = inOrder(asked, direct != null ? direct.getAttributes(copy) : server.getAttributes(bean.name, copy));
    } catch (Throwable error) {
      // One getter may be to blame, and the others are read one by one.
    }
    for (int i = 0; i < count && !values.ranOut; i++) {
      int request = plan[first + i];
      if (answers != null && answers[i] != MISSING) {
        values.write(request / 2, asked[i], answers[i], request % 2 != 0);
      } else {
        // What a bean leaves out of its answer is asked for only to learn why.
        readOne(server, bean, direct, names, request, answers == null);
      }
    }
  }

  private static Object[] inOrder(String[] asked, List<Object> attributes) {
    Object[] answers = new Object[asked.length];
    Arrays.fill(answers, MISSING);
    Map<String, Integer> places = null;
    for (int i = 0; attributes != null && i < attributes.size(); i++) {
      if (!(attributes.get(i) instanceof Attribute)) {
        continue;
      }
      Attribute attribute = (Attribute) attributes.get(i);
      if (i < asked.length && asked[i].equals(attribute.getName())) {
        answers[i] = attribute.getValue();
        continue;
      }
      places = places != null ? places : placesOf(asked);
      Integer place = places.get(attribute.getName());
      if (place != null) {
        answers[place] = attribute.getValue();
      }
    }
    return answers;
  }

  private static Map<String, Integer> placesOf(String[] names) {
    Map<String, Integer> places = new HashMap<>();
    for (int i = 0; i < names.length; i++) {
      places.put(names[i], i);
    }
    return places;
  }
}
