#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "tests/support/jvm.h"

namespace jvm_exporter::test {

/// A file for either exporter. It has ours watch the file and pass over the MBeans, as jmx_exporter always does.
inline constexpr const char* kNoMBeans = R"(includeObjectNames: ["none:type=none"])";

enum class Exporter : std::uint8_t { kNone, kOurs, kPeer };

/// One way to run the JVM: with no agent, with ours, or with jmx_exporter, which by default has JVM metrics only.
struct Contender {
  Exporter exporter;
  Jdk jdk;
  std::string peer_jar{};

  /// The flags of a JVM with a heap of 256 MiB, then those of `options`, then an exporter on `port` with the
  /// configuration in `options`.
  [[nodiscard]] Strings Flags(const ReservedPort& port, const TempDir& files, const JvmOptions& options) const;
};

/// A contender's JVM, running the workload and ready to be scraped.
class Entrant {
 public:
  explicit Entrant(const Contender& contender, JvmOptions options = {}, Gc gc = Gc::kG1);

  Jvm& jvm() { return *jvm_; }
  [[nodiscard]] pid_t pid() const { return jvm_->process().pid(); }
  [[nodiscard]] const ReservedPort& port() const { return port_; }

  /// Scrapes as Prometheus does, with OpenMetrics and gzip, if there is an exporter. Throws unless it is answered.
  void Scrape(int times = 1) const;

  /// The CPU time of the whole process, in the kernel too, while `during` runs.
  double CpuMillis(const std::function<void()>& during) const;
  /// The Java heap that all threads but the workload's own allocate while `during` runs.
  double AllocatedBytes(const std::function<void()>& during);

 private:
  bool has_exporter_;
  ReservedPort port_;
  TempDir files_;
  std::unique_ptr<Jvm> jvm_;
};

}  // namespace jvm_exporter::test
