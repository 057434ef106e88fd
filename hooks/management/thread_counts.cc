#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "hooks/management/java_threads.h"
#include "hooks/management/sources.h"
#include "metrics/catalog/management.h"
#include "metrics/incidents/blame.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kNamedGroups = 19;

class ThreadCounts final : public Source {
 public:
  explicit ThreadCounts(Jni& jni) : threads_(jni) {}

  void Read(Snapshot& out) override {
    std::map<std::string, std::size_t> counts;
    total_ = threads_.ForEach([&](jthread thread) { ++counts[LeadingWord(threads_.Name(thread))]; });
    counts.erase("other");
    std::vector<std::pair<std::string, std::size_t>> groups(counts.begin(), counts.end());
    // Among equals the order stays, so that series do not come and go.
    std::ranges::stable_sort(groups, std::greater{}, [](const auto& group) { return group.second; });
    groups.resize(std::min(groups.size(), kNamedGroups));
    std::size_t rest = total_;
    for (const auto& [word, count] : groups) {
      out.Add(family::kThreadGroupThreads, {word}, count);
      rest -= count;
    }
    if (rest > 0) out.Add(family::kThreadGroupThreads, {"other"}, rest);
  }

  [[nodiscard]] std::chrono::seconds period() const override { return std::chrono::seconds(5 + total_ / 500); }

 private:
  JavaThreads threads_;
  std::size_t total_ = 0;
};

}  // namespace

std::unique_ptr<Source> MakeThreadCounts(const JvmContext& context) {
  return std::make_unique<ThreadCounts>(context.jni);
}

}  // namespace jvm_exporter
