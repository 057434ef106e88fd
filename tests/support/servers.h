#pragma once

#include <string>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {

/// For a JVM that takes the commands of tests/workloads/servers/, which need JDK 11, with the agent's jar.
inline JvmOptions WithServers(const std::string& config) {
  JvmOptions options{.flags = {"-Djava.net.preferIPv4Stack=true"}, .config = config};
  options.class_path = ":" BUILD_DIR "/tests/server_classes:" SERVER_JARS;
  options.through_jar = true;
  return options;
}

/// `application` is tomcat, zookeeper or activemq, which then do `work` things, or kafka-like with as many partitions.
inline void StartApplication(Jvm& jvm, const std::string& application, int work) {
  const std::string command =
      application == "kafka-like" ? "KafkaLike.start" : "Servers." + application + " " + jvm.files().path().string();
  jvm.Run(command + " " + std::to_string(work));
}

}  // namespace jvm_exporter::test
