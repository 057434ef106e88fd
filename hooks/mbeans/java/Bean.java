package jvm_exporter.mbeans;

import java.lang.ref.WeakReference;
import javax.management.DynamicMBean;
import javax.management.ObjectName;

/** A registered MBean. It refers to nothing of the application's but weakly. */
final class Bean {
  final int slot;
  final ObjectName name;
  /** The server's own way to it; null if it has to be asked through the server. */
  final WeakReference<DynamicMBean> direct;
  /** Null until it has been described. */
  volatile Description description;

  Bean(int slot, ObjectName name, DynamicMBean direct) {
    this.slot = slot;
    this.name = name;
    this.direct = direct == null ? null : new WeakReference<>(direct);
  }
}
