#include <algorithm>

#include "hooks/hotspot/diagnostic_commands.h"
#include "hooks/hotspot/diagnostic_text.h"
#include "hooks/hotspot/sources.h"
#include "hooks/process/clocks.h"

namespace jvm_exporter {
namespace {

class NativeMemory final : public Source {
 public:
  explicit NativeMemory(const JvmContext& context)
      : commands_(context), period_(context.settings.Get<std::chrono::seconds>("period")) {}

  void Read(Snapshot& out) override {
    // The JVM looks at the pages of every thread's stack, so the cost grows with the threads.
    rest_ = RestAfter([&] { AddNativeMemory(Summary(), out); });
  }

  [[nodiscard]] std::chrono::seconds period() const override { return std::max(period_, rest_); }
  [[nodiscard]] std::chrono::seconds period_at_rest() const override { return period(); }

 private:
  [[nodiscard]] std::string Summary() const {
    const std::string text = commands_.Run("VM.native_memory summary scale=B");
    // JDK 8 has no unit below KB.
    return text.starts_with("Incorrect scale") ? commands_.Run("VM.native_memory summary scale=KB") : text;
  }

  DiagnosticCommands commands_;
  std::chrono::seconds period_;
  std::chrono::seconds rest_{};
};

}  // namespace

std::unique_ptr<Source> MakeNativeMemory(const JvmContext& context) {
  const std::string level = context.hotspot->flags().Text("NativeMemoryTracking");
  return level.empty() || level == "off" ? nullptr : std::make_unique<NativeMemory>(context);
}

}  // namespace jvm_exporter
