package jvmexporter.mbeans;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.PlatformManagedObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/** The JDK's beans that have numbers, for an application that has made no MBeanServer. */
final class PlatformBeans {
  private PlatformBeans() {}

  static Map<ObjectName, DynamicMBean> wrapAll() throws JMException {
    List<PlatformManagedObject> all = new ArrayList<>();
    all.add(ManagementFactory.getRuntimeMXBean());
    all.add(ManagementFactory.getOperatingSystemMXBean());
    all.add(ManagementFactory.getThreadMXBean());
    all.add(ManagementFactory.getMemoryMXBean());
    all.add(ManagementFactory.getClassLoadingMXBean());
    all.add(ManagementFactory.getCompilationMXBean());
    all.addAll(ManagementFactory.getMemoryPoolMXBeans());
    all.addAll(ManagementFactory.getMemoryManagerMXBeans());
    all.addAll(ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class));
    all.addAll(ofLaterJdks("jdk.management.VirtualThreadSchedulerMXBean"));

    // JDK 8's server has each name as it was written, and later ones have its keys sorted.
    boolean isSorted = !System.getProperty("java.specification.version", "").equals("1.8");
    Map<ObjectName, DynamicMBean> wrapped = new HashMap<>();
    for (PlatformManagedObject bean : all) {
      if (bean != null) {
        ObjectName name = bean.getObjectName();
        wrapped.put(isSorted ? new ObjectName(name.getCanonicalName()) : name, wrap(bean, interfaceOf(bean)));
      }
    }
    return wrapped;
  }

  private static List<? extends PlatformManagedObject> ofLaterJdks(String type) {
    try {
      return ManagementFactory.getPlatformMXBeans(Class.forName(type).asSubclass(PlatformManagedObject.class));
    } catch (ClassNotFoundException | IllegalArgumentException absent) {
      return new ArrayList<>();
    }
  }

  private static Class<?> interfaceOf(Object bean) {
    Class<?> narrowest = PlatformManagedObject.class;
    for (Class<?> type = bean.getClass(); type != null; type = type.getSuperclass()) {
      for (Class<?> candidate : type.getInterfaces()) {
        if (narrowest.isAssignableFrom(candidate)) {
          narrowest = candidate;
        }
      }
    }
    return narrowest;
  }

  private static <T> DynamicMBean wrap(Object bean, Class<T> type) {
    try {
      return Internals.wrap(bean, type);
    } catch (LinkageError unknownJdk) {
      return new StandardMBean(type.cast(bean), type, true);
    }
  }
}
