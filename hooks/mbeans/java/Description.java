package jvmexporter.mbeans;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanInfo;

/** The readable attributes of a bean, which the library refers to by their index. */
final class Description {
  private static final AtomicInteger EDITIONS = new AtomicInteger();

  /** Not 0. The library gives it back with each request, so that an index never means another attribute. */
  final int edition = 2 * EDITIONS.incrementAndGet() + 1;
  final String[] names;
  /** Null for the JDK's wrapper of a Standard MBean or an MXBean, whose attributes cannot change. */
  private final WeakReference<MBeanInfo> source;

  Description(MBeanInfo info, boolean isFixed, Out out) {
    source = isFixed ? null : new WeakReference<>(info);
    out.record(isFixed ? 'F' : 'D', edition);
    MBeanAttributeInfo[] attributes = info.getAttributes();
    String[] readable = new String[attributes.length];
    int count = 0;
    for (MBeanAttributeInfo attribute : attributes) {
      if (isReadable(attribute)) {
        out.record('a', count);
        readable[count] = attribute.getName();
        out.putText(readable[count++]);
        out.putText(attribute.getType());
        out.putText(attribute.getDescription());
      }
    }
    names = Arrays.copyOf(readable, count);
  }

  boolean isFixed() {
    return source == null;
  }

  boolean matches(MBeanInfo info) {
    if (source.get() == info && info != null) {
      return true;
    }
    int count = 0;
    for (MBeanAttributeInfo attribute : info.getAttributes()) {
      if (isReadable(attribute) && (count == names.length || !attribute.getName().equals(names[count++]))) {
        return false;
      }
    }
    return count == names.length;
  }

  private static boolean isReadable(MBeanAttributeInfo attribute) {
    return attribute != null && attribute.isReadable() && attribute.getName() != null;
  }
}
