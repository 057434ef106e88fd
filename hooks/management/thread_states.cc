#include <array>
#include <string_view>

#include "hooks/management/java_threads.h"
#include "hooks/management/sources.h"
#include "metrics/catalog/management.h"

namespace jvm_exporter {
namespace {

/// By ThreadState.
constexpr auto kStateNames = std::to_array<std::string_view>(
    {"NEW", "RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING", "TERMINATED", "UNKNOWN"});

class ThreadStates final : public Source {
 public:
  explicit ThreadStates(Jni& jni) : threads_(jni) {}

  void Read(Snapshot& out) override {
    std::array<int, kStateNames.size()> counts{};
    total_ = threads_.ForEach([&](jthread thread) { ++counts[static_cast<std::size_t>(threads_.State(thread))]; });
    for (std::size_t i = 0; i < counts.size(); ++i) out.Add(family::kThreadsState, {kStateNames[i]}, counts[i]);
  }

  [[nodiscard]] std::chrono::seconds period() const override { return std::chrono::seconds(1 + total_ / 1000); }

 private:
  JavaThreads threads_;
  std::size_t total_ = 0;
};

}  // namespace

std::unique_ptr<Source> MakeThreadStates(const JvmContext& context) {
  return std::make_unique<ThreadStates>(context.jni);
}

}  // namespace jvm_exporter
