package jvmexporter.mbeans;

import java.lang.ref.WeakReference;
import javax.management.DynamicMBean;
import javax.management.ObjectName;

/**
 * A registered MBean. It refers to nothing of the application's but weakly: to the server's own way to it. It is that
 * reference itself, because each further object is a cache miss in every pass.
 */
final class Bean extends WeakReference<DynamicMBean> {
  final int slot;
  final ObjectName name;
  /** False if it has to be asked through the server. */
  final boolean isDirect;
  /** Null until it has been described. */
  volatile Description description;

  Bean(int slot, ObjectName name, DynamicMBean direct) {
    super(direct);
    this.slot = slot;
    this.name = name;
    isDirect = direct != null;
  }
}
