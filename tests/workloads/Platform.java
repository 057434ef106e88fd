import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.lang.management.RuntimeMXBean;

/** What the JVM runs on. */
public final class Platform {
  /** What the MXBeans say, as the lines of a scrape with a semicolon after each. */
  public static String beans() {
    RuntimeMXBean vm = ManagementFactory.getRuntimeMXBean();
    OperatingSystemMXBean os = ManagementFactory.getOperatingSystemMXBean();
    return String.format("jvm_vm_info{name=\"%s\",vendor=\"%s\",version=\"%s\"} 1;", vm.getVmName(), vm.getVmVendor(),
               vm.getVmVersion())
        + String.format(
            "jvm_os_info{name=\"%s\",version=\"%s\",arch=\"%s\"} 1;", os.getName(), os.getVersion(), os.getArch())
        + "jvm_available_processors " + os.getAvailableProcessors() + ";";
  }

  public static void setProperty(String name, String value) {
    System.setProperty(name, value);
  }
}
