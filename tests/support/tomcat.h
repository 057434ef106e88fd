#pragma once

#include "tests/support/incidents.h"

namespace jvm_exporter::test {

/// For a JVM that takes the commands of tests/workloads/tomcat/Shop.java. Debian's Tomcat needs JDK 11.
inline JvmOptions InTomcat() {
  return {.flags = {"-Djava.net.preferIPv4Stack=true"},
          .class_path = ":" BUILD_DIR "/tests/tomcat_classes:" TOMCAT_JARS};
}

inline bool IsTheShopsLeak(const nlohmann::json& suspect) {
  return suspect.value("class", "") == "Shop$Orders" &&
         suspect.value("line", 0) == MarkedLines("tests/workloads/tomcat/Shop.java", "leak").at(0);
}

}  // namespace jvm_exporter::test
