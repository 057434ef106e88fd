#pragma once

#include <map>
#include <string>
#include <vector>

#include "hooks/jvm/jni.h"

namespace jvm_exporter {

struct NamedBean {
  std::string name;
  GlobalRef bean;
};

/// The JVM's MXBeans, reached without the platform MBeanServer, which would fix the application's LogManager.
/// For the sampler thread. The first use of each allocates; each throws if the runtime has no java.management.
class Beans {
 public:
  explicit Beans(Jni& jni) : jni_(jni) {}

  /// False on a runtime without the java.management module.
  bool Available();

  /// One of "Memory", "Thread", "ClassLoading", "Compilation", "Runtime" and "OperatingSystem". Null if the JVM has
  /// none, as for "Compilation" under -Xint. The reference lasts as long as this object.
  jobject Get(const std::string& kind);

  std::vector<NamedBean> Pools() { return List("getMemoryPoolMXBeans"); }
  std::vector<NamedBean> Collectors() { return List("getGarbageCollectorMXBeans"); }

 private:
  const char* Factory();
  std::vector<NamedBean> List(const char* method);

  Jni& jni_;
  const char* factory_ = nullptr;
  bool missing_ = false;
  std::map<std::string, GlobalRef> beans_;
};

}  // namespace jvm_exporter
