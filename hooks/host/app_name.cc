#include "hooks/host/app_name.h"

#include <algorithm>
#include <array>
#include <vector>

#include "hooks/process/fields.h"
#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kMaxLength = 128;
constexpr auto kOptionsWithValue = std::to_array<std::string_view>(
    {"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path", "--add-modules",
     "--add-opens", "--add-exports", "--add-reads", "--patch-module", "--limit-modules", "--enable-native-access",
     "--source"});

/// Without the folders of a jar, or the module of a class.
std::string LastPart(std::string_view main) { return ValidText(main.substr(main.rfind('/') + 1, kMaxLength)); }

}  // namespace

std::string AppFromPerfData(const PerfData& perf) {
  return AppFromProperties(perf.Text("sun.rt.javaCommand"), perf.Text("java.property.java.class.path"));
}

std::string AppFromProperties(std::string_view command, std::string_view class_path) {
  // The command joins its words with spaces, which a jar's path may have too. Under -jar that path is the class path.
  // JDK 8 appends each -javaagent to it.
  class_path = class_path.substr(0, class_path.find(':'));
  const bool runs_jar = !class_path.empty() && (std::string(command) + " ").starts_with(std::string(class_path) + " ");
  return LastPart(runs_jar ? class_path : command.substr(0, command.find(' ')));
}

std::string AppFromCommandLine(std::string_view command_line) {
  const std::vector<std::string_view> words = Split(command_line, std::string_view("\0", 1));
  // Split drops empty words, after which an argument could be taken for the main class.
  if (command_line.find(std::string_view("\0\0", 2)) != std::string_view::npos) return "";
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view word = words[i];
    // A file of options may hold the main class.
    if (word.starts_with('@')) return "";
    if (word.starts_with("--module=")) return LastPart(word.substr(word.find('=') + 1));
    if (!word.starts_with('-')) return LastPart(word);
    if (std::ranges::count(kOptionsWithValue, word) != 0) ++i;
  }
  return "";
}

}  // namespace jvm_exporter
