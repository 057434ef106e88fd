#include "tests/bench/side_by_side/contender.h"

#include <stdexcept>

#include "tests/support/wait.h"

namespace jvm_exporter::test {

Strings Contender::Flags(const ReservedPort& port, const TempDir& files, const std::string& config) const {
  Strings flags = {"-XX:+UseG1GC", "-Xmx256m"};
  if (exporter == Exporter::kOurs) {
    flags.push_back("-agentpath:" + AgentPath() + "=" + port.address() +
                    (config.empty() ? "" : ":" + files.Write("ours.yaml", config)));
  } else if (exporter == Exporter::kPeer) {
    flags.push_back("-javaagent:" + peer_jar + "=" + port.address() + ":" +
                    files.Write("peer.yaml", "includeObjectNames: [\"none:type=none\"]\n"));
  }
  return flags;
}

Entrant::Entrant(const Contender& contender, JvmOptions options)
    : has_exporter_(contender.exporter != Exporter::kNone) {
  for (const std::string& flag : contender.Flags(port_, files_, options.config)) options.flags.push_back(flag);
  options.agent = false;
  jvm_ = std::make_unique<Jvm>(DefaultRuntime(), options);
  if (has_exporter_) WaitUntil("the exporter", [&] { return Get(port_.number(), "/metrics").status == 200; });
}

void Entrant::Scrape(int times) const {
  for (int i = 0; i < times && has_exporter_; ++i) {
    const HttpReply reply = Get(port_.number(), "/metrics",
                                "Accept: application/openmetrics-text;version=1.0.0\r\nAccept-Encoding: gzip\r\n");
    if (reply.status != 200) throw std::runtime_error("a scrape got status " + std::to_string(reply.status));
  }
}

}  // namespace jvm_exporter::test
