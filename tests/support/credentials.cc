#include "tests/support/credentials.h"

#include <stdexcept>

#include "tests/support/process.h"

namespace jvm_exporter::test {

void Certificates::Issue(const std::string& name, const std::string& issuer) const {
  const std::string path = files_ / name;
  Strings command = {"openssl", "req", "-x509", "-noenc", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"};
  command.insert(command.end(), {"-subj", "/CN=" + name, "-addext", "subjectAltName=IP:127.0.0.1"});
  command.insert(command.end(), {"-out", path + ".crt", "-keyout", path + ".key"});
  if (!issuer.empty()) {
    command.insert(command.end(), {"-CA", files_ / (issuer + ".crt"), "-CAkey", files_ / (issuer + ".key")});
  }
  if (const Finished made = RunCommand(command); made.status != 0) throw std::runtime_error("openssl: " + made.err);
}

}  // namespace jvm_exporter::test
