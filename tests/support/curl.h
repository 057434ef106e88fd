#pragma once

#include <string>

#include "tests/support/process.h"

namespace jvm_exporter::test {

/// The status that curl gets; 0 if it gets none, as after a failed handshake.
inline int Curl(const std::string& url, const Strings& options = {}) {
  Strings command = {"curl", "--silent", "--noproxy", "*", "--output", "/dev/null", "--write-out", "%{http_code}", url};
  command.insert(command.end(), options.begin(), options.end());
  return std::stoi(RunCommand(command).out);
}

}  // namespace jvm_exporter::test
