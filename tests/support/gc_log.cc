#include "tests/support/gc_log.h"

#include <regex>

namespace jvm_exporter::test {
namespace {

using Kind = LoggedPause::Kind;

Kind KindOf(const std::string& line) {
  const auto has = [&](const char* text) { return line.find(text) != std::string::npos; };
  if (has("Pause Full") || has("[Full GC")) return Kind::kFull;
  if (has("Pause Young") || has("[GC pause") || (has("[GC (") && !has("(CMS "))) return Kind::kYoung;
  return has(" y: ") ? Kind::kMinorPhase : Kind::kPhase;
}

}  // namespace

std::vector<LoggedPause> ParseGcLog(const std::string& log) {
  // On JDK 8, concurrent threads write into the middle of a pause's line.
  static const std::regex concurrent(R"(([\d.]+: )*\[GC concurrent[^\]]*\]\n?)");
  static const std::regex old_format(R"(\[(Full )?GC [^]*?, ([\d.]+) secs\])");
  static const std::regex new_format(R"(GC\((\d+)\) (?:[yYO]: )?Pause [^\n]* ([\d.]+)ms\n)");

  const bool is_old = !log.starts_with('[');
  const std::string text = is_old ? std::regex_replace(log, concurrent, "") : log;
  std::vector<LoggedPause> pauses;
  int last_id = -1;
  for (std::sregex_iterator match(text.begin(), text.end(), is_old ? old_format : new_format), end; match != end;
       ++match) {
    const LoggedPause pause{KindOf(match->str()), match->str(), std::stod(match->str(2)) / (is_old ? 1 : 1000)};
    const bool follows_full = !pauses.empty() && pauses.back().kind == Kind::kFull;
    if (follows_full && pause.line.starts_with("[GC remark, ")) continue;
    const int id = is_old ? 0 : std::stoi(match->str(1));
    if (id < last_id && pause.kind == Kind::kYoung && pauses.back().kind == Kind::kFull) {
      pauses.back().seconds = pause.seconds;
    } else {
      pauses.push_back(pause);
    }
    last_id = id;
  }
  return pauses;
}

}  // namespace jvm_exporter::test
