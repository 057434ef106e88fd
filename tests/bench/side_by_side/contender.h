#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {

enum class Exporter : std::uint8_t { kNone, kOurs, kPeer };

/// One way to run the JVM: with no agent, with ours, or with jmx_exporter set to JVM metrics only.
struct Contender {
  Exporter exporter;
  std::string peer_jar;

  /// The flags of a JVM with G1 and a heap of 256 MiB, whose exporter listens on `port`. `config` is for ours.
  [[nodiscard]] Strings Flags(const ReservedPort& port, const TempDir& files, const std::string& config = "") const;
};

/// A contender's JVM, running the workload and ready to be scraped.
class Entrant {
 public:
  /// Of `options`, the flags come before the contender's own.
  explicit Entrant(const Contender& contender, JvmOptions options = {});

  Jvm& jvm() { return *jvm_; }
  [[nodiscard]] pid_t pid() const { return jvm_->process().pid(); }
  [[nodiscard]] const ReservedPort& port() const { return port_; }
  [[nodiscard]] bool has_exporter() const { return has_exporter_; }

  /// Scrapes as Prometheus does, with OpenMetrics and gzip, if there is an exporter. Throws unless it is answered.
  void Scrape(int times = 1) const;

 private:
  bool has_exporter_;
  ReservedPort port_;
  TempDir files_;
  std::unique_ptr<Jvm> jvm_;
};

}  // namespace jvm_exporter::test
