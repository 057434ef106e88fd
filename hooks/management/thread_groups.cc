#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hooks/jvm/beans.h"
#include "hooks/management/java_threads.h"
#include "hooks/management/sources.h"
#include "hooks/management/thread_grouping.h"
#include "metrics/catalog/management.h"

namespace jvm_exporter {
namespace {

struct Meter {
  /// Of com.sun.management.ThreadMXBean. It gives -1 for a thread that has ended, or if the application has turned it
  /// off.
  const char* method;
  const Family& family;
  double per_unit;
};

constexpr auto kMeters = std::to_array<Meter>({
    {"getThreadCpuTime", family::kThreadGroupCpu, 1e9},
    {"getThreadAllocatedBytes", family::kThreadGroupAllocated, 1},
});

class ThreadGroups final : public Source {
 public:
  explicit ThreadGroups(const JvmContext& context)
      : jni_(context.jni),
        bean_(context.beans.Get("Thread")),
        threads_(jni_),
        grouping_(context.settings.Get<std::vector<std::string>>("patterns"),
                  static_cast<std::size_t>(context.settings.Get<std::int64_t>("max_groups"))),
        period_(context.settings.Get<std::chrono::seconds>("period")) {}

  void Read(Snapshot& out) override {
    const std::vector<ThreadId> ids = Regroup();
    for (std::size_t meter = 0; meter < kMeters.size(); ++meter) Measure(meter, ids);
    for (const auto& [name, group] : groups_) {
      out.Add(family::kThreadGroupThreads, {name}, group.threads);
      for (std::size_t meter = 0; meter < kMeters.size(); ++meter) {
        const std::optional<jlong>& total = group.totals[meter];
        if (total) out.Add(kMeters[meter].family, {name}, static_cast<double>(*total) / kMeters[meter].per_unit);
      }
    }
  }

  [[nodiscard]] std::chrono::seconds period() const override { return period_; }
  /// What a thread has used since its last reading is lost when it ends.
  [[nodiscard]] std::chrono::seconds period_at_rest() const override { return period_; }

 private:
  struct Group {
    int threads = 0;
    std::array<std::optional<jlong>, kMeters.size()> totals;
  };

  struct Member {
    Group* group = nullptr;
    /// What has been added to a group so far. Groups get only the growth, so a thread's end or new name takes none
    /// back.
    std::array<jlong, kMeters.size()> counted{};
  };

  /// Puts each live thread in the group of its present name, and forgets the others.
  std::vector<ThreadId> Regroup() {
    for (auto& [name, group] : groups_) group.threads = 0;
    std::vector<ThreadId> ids;
    std::map<ThreadId, Member> live;
    threads_.ForEach([&](jthread thread) {
      const ThreadId id = threads_.Id(thread);
      // A native thread has no id until it has finished attaching, and the bean refuses the whole batch for that.
      if (id <= 0) return;
      Member& member = live[id] = members_[id];
      member.group = &groups_[grouping_.GroupOf(threads_.Name(thread))];
      ++member.group->threads;
      ids.push_back(id);
    });
    members_ = std::move(live);
    return ids;
  }

  void Measure(std::size_t meter, const std::vector<ThreadId>& ids) {
    threads_.InBatches(ids, [&](std::span<const ThreadId> batch, jlongArray array) {
      auto* result = jni_.Call<jlongArray>(bean_, kMeters[meter].method, "([J)[J", array);
      std::vector<jlong> values(batch.size());
      jni_.Checked<void>(
          [&] { jni_.env()->GetLongArrayRegion(result, 0, static_cast<jsize>(values.size()), values.data()); });
      for (std::size_t i = 0; i < batch.size(); ++i) {
        Member& member = members_.at(batch[i]);
        if (values[i] < member.counted[meter]) continue;
        std::optional<jlong>& total = member.group->totals[meter];
        total = total.value_or(0) + values[i] - std::exchange(member.counted[meter], values[i]);
      }
    });
  }

  Jni& jni_;
  jobject bean_;
  JavaThreads threads_;
  ThreadGrouping grouping_;
  std::chrono::seconds period_;
  std::map<std::string, Group> groups_;
  std::map<ThreadId, Member> members_;
};

}  // namespace

std::unique_ptr<Source> MakeThreadGroups(const JvmContext& context) { return std::make_unique<ThreadGroups>(context); }

}  // namespace jvm_exporter
