package jvmexporter.mbeans;

import javax.management.DynamicMBean;
import javax.management.InstanceNotFoundException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** What only JNI can reach. In a JDK that has no such thing each throws a LinkageError. */
final class Internals {
  private Internals() {}

  /** Only for a JmxMBeanServer. */
  static native Object interceptorOf(MBeanServer server);

  static native DynamicMBean beanOf(Object interceptor, ObjectName name) throws InstanceNotFoundException;

  /** As a server would. On JDK 8 the public StandardMBean starts logging. */
  static native DynamicMBean wrap(Object mxBean, Class<?> type);
}
