#include "hooks/openj9/log_names.h"

#include <fnmatch.h>
#include <glob.h>
#include <unistd.h>

#include <memory>
#include <span>
#include <string_view>

namespace jvm_exporter {
namespace {

constexpr std::string_view kSequence = "%seq";
constexpr std::size_t kDigits = 3;

bool IsNumber(std::string_view text) { return !text.empty() && text.find_first_not_of("0123456789") == text.npos; }

bool Exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

/// The path with `%seq` put back where the pattern has it.
std::string NameByPattern(const std::string& pattern, const std::string& path) {
  for (std::size_t at = 0; at + kDigits <= path.size(); ++at) {
    std::string name = std::string(path).replace(at, kDigits, kSequence);
    if (IsNumber(path.substr(at, kDigits)) && fnmatch(pattern.c_str(), name.c_str(), 0) == 0) return name;
  }
  return path;
}

}  // namespace

std::string RotatedSetName(const std::string& path) {
  const std::size_t file = path.rfind('/') + 1;
  std::size_t end = path.size();
  for (std::size_t dot = path.rfind('.'); dot != path.npos && dot > file; dot = path.rfind('.', dot - 1)) {
    const std::string number = path.substr(dot + 1, end - dot - 1);
    const auto with = [&](const char* part) { return path.substr(0, dot) + part + path.substr(end); };
    const bool by_jvm = IsNumber(number) && number.size() == kDigits && (number[0] == '0' || Exists(with(".099")));
    const bool by_logrotate = IsNumber(number) && end == path.size() && number.size() < kDigits && Exists(with(""));
    if (by_jvm || by_logrotate) return with("");
    end = dot;
  }
  return path;
}

bool FindLogs(const std::string& pattern, LogSets& sets) {
  const std::size_t sequence = pattern.find(kSequence);
  std::string expanded = pattern;
  if (sequence != pattern.npos) expanded.replace(sequence, kSequence.size(), "[0-9][0-9][0-9]");

  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
  if (glob(expanded.c_str(), GLOB_NOSORT, nullptr, &found) != 0) return false;
  for (const std::string path : std::span(found.gl_pathv, found.gl_pathc)) {
    sets[sequence != pattern.npos ? NameByPattern(pattern, path) : RotatedSetName(path)].insert(path);
  }
  return true;
}

}  // namespace jvm_exporter
