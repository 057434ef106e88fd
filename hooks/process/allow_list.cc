#include "hooks/process/allow_list.h"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "hooks/source/function_source.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kLongestValue = 512;

void CheckAllowedName(const std::string& name) {
  if (name.find_first_of("*?") != std::string::npos) {
    throw std::invalid_argument("a wildcard could export a secret; list each name in full");
  }
  const auto plain = [](unsigned char c) { return c > ' ' && c <= '~' && c != '=' && c != ','; };
  if (name.empty() || name.starts_with('$') || name.starts_with("-D") || !std::ranges::all_of(name, plain)) {
    throw std::invalid_argument(
        "give one bare ASCII name in each item, with no $, -D, = or space, as in user.timezone");
  }
}

}  // namespace

OptionSpec AllowedNames() { return NamesOption(CheckAllowedName); }

std::unique_ptr<Source> MakeAllowList(const Family& family, const SourceSettings& settings, std::chrono::seconds period,
                                      std::function<std::optional<std::string>(const char*)> look_up) {
  const auto& listed = settings.Get<std::vector<std::string>>("names");
  const auto read = [&family, names = std::set(listed.begin(), listed.end()),
                     look_up = std::move(look_up)](Snapshot& out) {
    for (const std::string& name : names) {
      if (const auto value = look_up(name.c_str())) out.Add(family, {name, value->substr(0, kLongestValue)}, 1);
    }
  };
  return SourceOf(read, period);
}

}  // namespace jvm_exporter
