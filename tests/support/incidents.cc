#include "tests/support/incidents.h"

#include <regex>
#include <set>
#include <sstream>

#include "tests/support/wait.h"

namespace jvm_exporter::test {

using nlohmann::json;

constexpr const char* kLeaks = "tests/workloads/Leaks.java";

json Events(const Jvm& jvm) { return json::parse(Get(jvm.port().number(), "/events").body); }

std::vector<json> Incidents(const Jvm& jvm, const std::string& type) {
  std::vector<json> incidents;
  const json reply = Events(jvm);
  std::ranges::copy_if(reply["events"], std::back_inserter(incidents),
                       [&](const json& event) { return event["type"] == type; });
  return incidents;
}

json AwaitEvidence(const Jvm& jvm, const std::string& type) {
  json evidence;
  WaitUntil("evidence of " + type, [&] {
    for (const json& incident : Incidents(jvm, type)) {
      if (evidence.is_null() && incident.contains("evidence")) evidence = incident["evidence"];
    }
    return !evidence.is_null();
  });
  return evidence;
}

std::vector<int> MarkedLines(const std::string& file, const std::string& mark) {
  std::istringstream text(ReadFile(SOURCE_DIR "/" + file));
  std::vector<int> lines;
  int number = 1;
  for (std::string line; std::getline(text, line); ++number) {
    if (line.ends_with("// " + mark)) lines.push_back(number);
  }
  return lines;
}

Strings LeakShapes() {
  const std::string text = ReadFile(std::string(SOURCE_DIR "/") + kLeaks);
  const std::regex mark(R"(; +// (\w+)\n)");
  const std::set<std::string> shapes(std::sregex_token_iterator(text.begin(), text.end(), mark, 1), {});
  return {shapes.begin(), shapes.end()};
}

bool IsGuilty(const json& suspect, const std::string& shape) {
  return suspect["kind"] == "leak" && std::ranges::any_of(MarkedLines(kLeaks, shape), [&](int line) {
           return std::regex_search(suspect["suspect"].get<std::string>(),
                                    std::regex(R"( Leaks\.[^ ]+:)" + std::to_string(line) + R"(\b)"));
         });
}

}  // namespace jvm_exporter::test
