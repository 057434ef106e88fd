#include "tests/bench/side_by_side/contender.h"

#include <stdexcept>

#include "tests/support/process_use.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {

Strings Contender::Flags(const ReservedPort& port, const TempDir& files, const JvmOptions& options) const {
  Strings flags = {"-Xmx256m"};
  flags.insert(flags.end(), options.flags.begin(), options.flags.end());
  if (exporter == Exporter::kOurs) {
    flags.push_back("-agentpath:" + AgentPath() + "=" + port.address() +
                    (options.config.empty() ? "" : ":" + files.Write("ours.yaml", options.config)));
  } else if (exporter == Exporter::kPeer) {
    flags.push_back("-javaagent:" + peer_jar + "=" + port.address() + ":" +
                    files.Write("peer.yaml", options.config.empty() ? kNoMBeans : options.config));
  }
  return flags;
}

Entrant::Entrant(const Contender& contender, JvmOptions options, Gc gc)
    : has_exporter_(contender.exporter != Exporter::kNone) {
  options.flags = contender.Flags(port_, files_, options);
  options.agent = false;
  jvm_ = std::make_unique<Jvm>(Runtime{contender.jdk, gc}, options);
  if (has_exporter_) WaitUntil("the exporter", [&] { return Get(port_.number(), "/metrics").status == 200; });
}

void Entrant::Scrape(int times) const {
  for (int i = 0; i < times && has_exporter_; ++i) {
    const HttpReply reply = Get(port_.number(), "/metrics",
                                "Accept: application/openmetrics-text;version=1.0.0\r\nAccept-Encoding: gzip\r\n");
    if (reply.status != 200) throw std::runtime_error("a scrape got status " + std::to_string(reply.status));
  }
}

double Entrant::CpuMillis(const std::function<void()>& during) const {
  const double before = CpuSeconds(pid());
  during();
  return (CpuSeconds(pid()) - before) * 1000;
}

double Entrant::AllocatedBytes(const std::function<void()>& during) {
  // The first call loads classes.
  jvm_->Run("Load.allocatedByOthers");
  const double before = std::stod(jvm_->Run("Load.allocatedByOthers"));
  during();
  return std::stod(jvm_->Run("Load.allocatedByOthers")) - before;
}

}  // namespace jvm_exporter::test
