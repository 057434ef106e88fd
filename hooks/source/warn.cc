#include "hooks/source/warn.h"

#include <unistd.h>

#include <algorithm>
#include <exception>
#include <string>

namespace jvm_exporter {

void Warn(std::string_view message) {
  std::string line = "jvm_exporter: " + std::string(message);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  line.push_back('\n');
  // With stderr gone there is nowhere left to report anything.
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.data(), line.size());
}

bool WarnIfItThrows(std::string_view consequence, const std::function<void()>& work) noexcept {
  try {
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      Warn(std::string(error.what()).append(" (").append(consequence).append(")"));
      return false;
    }
  } catch (...) {
    // Out of native memory, with none left for the warning.
    return false;
  }
}

}  // namespace jvm_exporter
