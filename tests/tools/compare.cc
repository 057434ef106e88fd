// Runs jmx_exporter and this exporter in one JVM, with one file, and prints every series that differs.

#include <cmath>
#include <fstream>
#include <iostream>
#include <map>
#include <set>
#include <sstream>

#include "exporter/scrape/own_names.h"
#include "tests/support/servers.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

constexpr const char* kUsage =
    "usage: scripts/compare PEER_JAR RULE_FILE kafka-like|tomcat|zookeeper|activemq|none\n"
    "       scripts/compare PEER_JAR RULE_FILE -- JAVA_ARGUMENT...\n"
    "$JDK picks one of the installed versions.\n";
constexpr int kRounds = 6;

/// Each series as its type, name and labels. The values of the exporters' own families are of no interest.
using Values = std::map<std::string, double>;

Values ScrapeOf(std::uint16_t port) {
  const HttpReply reply = Get(port, "/metrics");
  if (reply.status != 200)
    throw std::runtime_error("status " + std::to_string(reply.status) + ": " + reply.body.substr(0, 500));
  std::map<std::string, std::string> types;
  std::istringstream lines(reply.body);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("# TYPE ")) types[line.substr(7, line.rfind(' ') - 7)] = line.substr(line.rfind(' ') + 1);
  }
  Values values;
  const Scrape scrape(reply.body);
  for (const Series& series : scrape.all()) {
    if (IsOwnName(series.name) && !series.name.starts_with("jmx_")) continue;
    std::string key = types[series.name] + " " + series.name;
    for (const auto& [name, value] : series.labels) {
      key.append(" ").append(name).append("=").append(series.name == "jmx_exporter_build_info" ? "" : value);
    }
    values[key] = series.name.starts_with("jmx_") && series.name != "jmx_scrape_error" ? 0 : series.value;
  }
  return values;
}

std::optional<double> Find(const Values& values, const std::string& key) {
  const auto found = values.find(key);
  if (found == values.end()) return std::nullopt;
  return std::isnan(found->second) ? std::numeric_limits<double>::lowest() : found->second;
}

/// A value that moves may be anywhere between the peer's before and after.
bool Agrees(std::optional<double> before, std::optional<double> ours, std::optional<double> after) {
  if (ours == before || ours == after) return true;
  return before && ours && after && *ours >= std::min(*before, *after) && *ours <= std::max(*before, *after);
}

int Compare(Jvm& jvm, std::uint16_t peer, bool advances) {
  std::map<std::string, std::string> differences;
  std::set<std::string> agreed, moving;
  std::map<std::string, int> misses;
  for (int round = 0; round < kRounds; ++round) {
    if (advances) jvm.Run("KafkaLike.advance 13");
    const Values before = ScrapeOf(peer), ours = ScrapeOf(jvm.port().number()), after = ScrapeOf(peer);
    for (const Values* side : {&before, &ours}) {
      for (const auto& [key, value] : *side) {
        const auto theirs = Find(before, key), mine = Find(ours, key);
        if (theirs != Find(after, key) && mine) moving.insert(key);
        if (Agrees(theirs, mine, Find(after, key))) {
          agreed.insert(key);
          continue;
        }
        if (side == &ours || !mine) ++misses[key];
        const auto text = [](auto one) { return one ? std::to_string(*one) : "absent"; };
        differences[key] = "jmx_exporter " + text(theirs) + ", ours " + text(mine);
      }
    }
  }
  // What a scrape itself moves, such as the CPU time of the thread that reads it, can never agree. And a value may
  // have moved and come back, once.
  std::erase_if(differences, [&](const auto& one) { return moving.contains(one.first) || misses[one.first] == 1; });
  for (const auto& [key, how] : differences) std::cout << key << ": " << how << '\n';
  const auto unsettled = std::ranges::count_if(moving, [&](const std::string& key) { return !agreed.contains(key); });
  std::cout << agreed.size() << " series agree, " << unsettled << " move too fast to tell, " << differences.size()
            << " differ\n";
  return differences.empty() ? 0 : 1;
}

int Run(const Strings& arguments) {
  if (arguments.size() < 3) throw std::runtime_error(kUsage);
  const std::string& application = arguments[2];
  const std::string config = ReadFile(arguments[1]);
  if (!std::ifstream(arguments[0]) || !std::ifstream(arguments[1]))
    throw std::runtime_error("cannot read the jar or the file");
  const ReservedPort peer;
  JvmOptions options = WithServers(config + "\n");
  options.flags.insert(options.flags.end(),
                       {"-Xmx1g", "-javaagent:" + arguments[0] + "=" + peer.address() + ":" + arguments[1]});
  if (application == "--") options.program.assign(arguments.begin() + 3, arguments.end());
  const char* jdk = std::getenv("JDK");
  Jvm jvm(jdk != nullptr ? Runtimes({Gc::kG1}, {std::stoi(jdk)}).at(0) : DefaultRuntime(), options);
  if (application != "--" && application != "none") StartApplication(jvm, application, 30);
  WaitUntil(
      "both exporters",
      [&] { return Get(peer.number(), "/-/healthy").status != 0 && jvm.Scrape().Has("jmx_scrape_error"); },
      std::chrono::minutes(5));
  if (application == "--") {
    std::cerr << "Press Enter when the application is ready.\n";
    std::cin.get();
  }
  const int status = Compare(jvm, peer.number(), application == "kafka-like");
  std::cerr << jvm.process().Stderr();
  return status;
}

}  // namespace
}  // namespace jvm_exporter::test

int main(int argc, char** argv) try {
  return jvm_exporter::test::Run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
