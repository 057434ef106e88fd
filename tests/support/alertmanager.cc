#include "tests/support/alertmanager.h"

#include <sstream>
#include <stdexcept>

#include "tests/support/wait.h"

namespace jvm_exporter::test {

Alertmanager::Alertmanager(Replacements edits)
    : webhook_(DefaultRuntime(), {.flags = {"-Djava.net.preferIPv4Stack=true"}, .agent = false}) {
  webhook_.Run("Webhook.listen " + std::to_string(webhook_port_.number()));
  edits["127.0.0.1:5001"] = webhook_port_.address();
  const std::string config = files_.Write("route.yaml", EditedCopy("deploy/alertmanager/alertmanager.yaml", edits));
  process_.emplace(Strings{"prometheus-alertmanager", "--config.file=" + config, "--storage.path=" + (files_ / "data"),
                           "--web.listen-address=" + address(), "--cluster.listen-address="});
  WaitUntil("Alertmanager to start", [&] { return Get(port_.number(), "/-/ready").status == 200; });
}

std::string Alertmanager::Alert(Strings words) const {
  words.insert(words.begin(), {"amtool", "--alertmanager.url=http://" + address(), "alert"});
  const Finished amtool = RunCommand(words);
  if (amtool.status != 0) throw std::runtime_error("amtool failed: " + amtool.err);
  return amtool.out;
}

Strings Alertmanager::Notifications() {
  constexpr std::string_view kLead = "posted ";
  Strings bodies;
  const std::string out = webhook_.process().Stdout();
  std::istringstream lines(out.substr(0, out.rfind('\n') + 1));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kLead)) bodies.push_back(line.substr(kLead.size()));
  }
  return bodies;
}

}  // namespace jvm_exporter::test
