#include "hooks/host/watched_jvm.h"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "hooks/host/perf_report.h"
#include "hooks/process/container_source.h"
#include "hooks/process/process_source.h"
#include "hooks/source/function_source.h"
#include "metrics/catalog/host.h"
#include "metrics/heap/threshold_warnings.h"

namespace jvm_exporter {
namespace {

/// Fewer than the agent keeps, since there may be thousands of JVMs.
constexpr std::size_t kEventCapacity = 64;

/// Makes or retires a source, as its switch says.
void Switch(bool on, std::unique_ptr<Source>& source, Feed& feed,
            const std::function<std::unique_ptr<Source>()>& make) {
  if (on == (source != nullptr)) return;
  if (source) source->Retire();
  feed.Clear();
  source = on ? make() : nullptr;
}

/// Empty if PerfData lets the threshold be tested.
std::string_view Obstacle(const ThresholdSpec& spec, const CollectorRules& rules) {
  if (spec.Matches("", Role::kCodeCache) || spec.Matches("", Role::kDirect))
    return "PerfData does not have that memory";
  if (spec.kind == ThresholdKind::kUsage) return "";
  const auto is_its_old = [&](const PoolRule& pool) {
    return pool.role == Role::kOld && spec.Matches(pool.name, pool.role);
  };
  const auto collects_old = [](const CountRule& count) {
    return count.reach == Reach::kFull || count.reach == Reach::kRemark;
  };
  if (std::ranges::none_of(rules.counts, collects_old))
    return "PerfData does not tell when this collector has collected";
  return std::ranges::any_of(rules.pools, is_its_old) ? "" : "polling finds collection_usage for the old pool only";
}

/// A threshold that is never tested would show a count of zero for ever.
std::vector<ThresholdSpec> Testable(std::vector<ThresholdSpec> specs, const CollectorRules* rules,
                                    std::vector<std::string>& warnings) {
  std::erase_if(specs, [&](const ThresholdSpec& spec) {
    const std::string obstacle(rules != nullptr ? Obstacle(spec, *rules) : "");
    if (!obstacle.empty() && !spec.is_default)
      warnings.push_back("threshold '" + spec.name + "' is not tested: " + obstacle);
    return !obstacle.empty();
  });
  return specs;
}

}  // namespace

WatchedJvm::WatchedJvm(FoundJvm found)
    : found_(std::move(found)),
      labels_{{"pid", std::to_string(found_.process.pid.value_or(0))}, {"app", found_.app}},
      heap_({}, kEventCapacity, Watched::kByPolling) {
  if (!found_.perf) perf_feed_.Fail(found_.problem);
}

void WatchedJvm::Configure(const std::vector<ThresholdSpec>& thresholds,
                           std::shared_ptr<const AllSourceSettings> settings) {
  settings_ = std::move(settings);
  untestable_.clear();
  heap_.SetThresholds(Testable(thresholds, found_.rules, untestable_));
  Switch(settings_->at("process").enabled, process_, process_feed_,
         [this] { return std::make_unique<ProcessSource>(found_.process); });
  Switch(settings_->at("container").enabled, container_, container_feed_,
         [this] { return std::make_unique<ContainerSource>(heap_, found_.process); });
  if (settings_->at("memory").enabled) return;
  if (perf_heap_) perf_heap_->Retire();
  perf_heap_.reset();
  memory_feed_.Clear();
}

void WatchedJvm::PollPerfData() {
  if (!found_.perf) return;
  const PerfData* perf = nullptr;
  FunctionSource counters([&](Snapshot& out) {
    perf = &found_.perf->Read();
    AddPerfCounters(*perf, *settings_, out);
  });
  const bool readable = perf_feed_.Refresh(counters);
  FunctionSource memory([&](Snapshot& /*out*/) { ObserveHeap(*perf); });
  if (readable && settings_->at("memory").enabled && !memory_feed_.Refresh(memory) && perf_heap_)
    perf_heap_->Withdraw();
  readable_ = readable;
}

void WatchedJvm::ObserveHeap(const PerfData& perf) {
  if (!perf_heap_) perf_heap_.emplace(perf, found_.rules, heap_);
  const PoolSample sample = perf_heap_->Sample(perf);
  heap_.Observe(sample);
  perf_heap_->ObserveCollections(perf, sample);
}

void WatchedJvm::PollProcess() {
  if (process_) process_feed_.Refresh(*process_);
  if (container_) container_feed_.Refresh(*container_);
  history_.RecordIfDue();
}

std::vector<std::string> WatchedJvm::ThresholdWarnings() const {
  if (!perf_heap_) return {};
  std::vector<std::string> warnings = jvm_exporter::ThresholdWarnings(heap_);
  warnings.insert(warnings.end(), untestable_.begin(), untestable_.end());
  return warnings;
}

void WatchedJvm::AddTo(Snapshot& out) const {
  out.Add(family::kProcessInfo, {found_.user, found_.container_id}, 1);
  for (const Feed* feed : {&perf_feed_, &process_feed_, &container_feed_}) feed->AddTo(out);
  if (!readable_) return;
  memory_feed_.AddTo(out);
  AddPolledHeap(heap_, out);
}

}  // namespace jvm_exporter
