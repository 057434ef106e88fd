#include "hooks/hotspot/perf_heap.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "hooks/hotspot/perf_metrics.h"
#include "hooks/hotspot/perf_space.h"
#include "metrics/catalog/gc.h"

namespace jvm_exporter {
namespace {

const CollectorRules& Require(const CollectorRules* rules) {
  if (rules == nullptr) throw std::runtime_error("the garbage collector is not one that the exporter knows");
  return *rules;
}

std::int64_t Invocations(const PerfData& perf, int collector) {
  return std::max<std::int64_t>(perf.Long(CollectorCounter(collector, "invocations")).value_or(0), 0);
}

Bytes Committed(const PerfData& perf, const std::vector<PerfHeap::Pool>& pools) {
  Bytes sum = 0;
  for (const PerfHeap::Pool& pool : pools) {
    if (IsHeapPool(pool.rule->role)) sum += PerfHeap::Read(perf, pool).value_or(Level{}).committed;
  }
  return sum;
}

/// The heap's max as the JVM gives it. Two generations divide the heap between them, but for one survivor space, which
/// is always empty. In the other collectors the old pool may take it all.
std::optional<Bytes> HeapMax(const PerfData& perf, const HeapModel& model, const std::vector<PerfHeap::Pool>& pools) {
  Bytes largest = 0;
  for (const PerfHeap::Pool& pool : pools) {
    if (pool.rule->role == Role::kMetaspace) continue;
    largest = std::max(largest, model.pool(pool.id).limits().max.value_or(0));
    if (pool.rule->twin_space.empty()) continue;
    const std::optional<Bytes> young = MaxCapacity(perf, "generation.0");
    const std::optional<Bytes> old = MaxCapacity(perf, "generation.1");
    const std::optional<Bytes> survivor = MaxCapacity(perf, pool.rule->twin_space);
    if (!young || !old || !survivor || *survivor > *young) return {};
    // Parallel can make its survivor spaces smaller than that.
    return std::max(*young + *old - *survivor, Committed(perf, pools));
  }
  return largest > 0 ? std::optional(largest) : std::nullopt;
}

/// The value of the last such option; empty if there is none.
std::string_view ShenandoahMode(std::string_view arguments) {
  constexpr std::string_view kOption = "-XX:ShenandoahGCMode=";
  const std::size_t at = arguments.rfind(kOption);
  if (at == std::string_view::npos) return {};
  const std::string_view rest = arguments.substr(at + kOption.size());
  return rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
}

}  // namespace

const CollectorRules* RulesOf(const PerfData& perf, std::string_view more_arguments) {
  std::string_view mode = ShenandoahMode(more_arguments);
  if (mode.empty()) mode = ShenandoahMode(perf.Text("java.rt.vmArgs"));
  return RulesBySignature([&perf](std::string_view name) { return perf.Text(name); }, mode);
}

std::string CollectorCounter(int collector, std::string_view counter) {
  return ("sun.gc.collector." + std::to_string(collector) + ".").append(counter);
}

PerfHeap::PerfHeap(const PerfData& perf, const CollectorRules* rules, HeapModel& model)
    : model_(model), rules_(Require(rules)) {
  model.SetFreeing(rules_.freeing);
  const auto add = [&](const PoolRule& rule, bool fresh) {
    const std::optional<PerfSpace> space = PerfSpace::Find(perf, rule);
    if (!space || space->limits().max == 0) return;
    pools_.push_back({model.AddPool(rule.name, rule.role), &rule, fresh});
    Limits limits = space->limits();
    // The concurrent collectors and Epsilon put something else in `initCapacity`.
    if (rule.role != Role::kMetaspace && !perf.FindText("sun.gc.policy.name")) limits.init.reset();
    model.SetLimits(pools_.back().id, limits);
    if (rule.role == Role::kOld) old_ = pools_.back().id;
  };
  pools_.reserve(rules_.pools.size() + MetaspaceRules().size());
  for (const PoolRule& rule : rules_.pools) add(rule, JdkVersion(perf) <= rules_.fresh_until_jdk);
  for (const PoolRule& rule : MetaspaceRules()) add(rule, rules_.freeing == Freeing::kNever);
  model.SetLimits(HeapModel::kHeap, {.max = HeapMax(perf, model, pools_)});
  for (const CountRule& rule : rules_.counts) {
    counts_.push_back({&rule, model.AddCollector(rule.gc, false), Invocations(perf, rule.counter)});
  }
}

std::optional<Level> PerfHeap::Read(const PerfData& perf, const Pool& pool) {
  const std::optional<PerfSpace> space = PerfSpace::Find(perf, *pool.rule);
  return space ? space->Read() : std::nullopt;
}

PoolSample PerfHeap::Sample(const PerfData& perf) const {
  model_.SetLimits(HeapModel::kHeap, {model_.pool(HeapModel::kHeap).limits().init, HeapMax(perf, model_, pools_)});
  PoolSample sample{.epoch = model_.epoch(), .time = std::chrono::system_clock::now()};
  const bool has_paused =
      std::ranges::any_of(counts_, [&](const Count& count) { return Invocations(perf, count.rule->counter) > 0; });
  for (const Pool& pool : pools_) {
    const std::optional<Level> level = Read(perf, pool);
    if (pool.fresh) {
      sample.levels[pool.id] = level;
    } else if (level && (level->used > 0 || has_paused)) {
      sample.lagging[pool.id] = level;
    }
  }
  return sample;
}

void PerfHeap::ObserveCollections(const PerfData& perf, const PoolSample& sample) {
  if (!old_) return;
  const std::optional<Level> old = sample.levels[*old_] ? sample.levels[*old_] : sample.lagging[*old_];
  if (old && (!lowest_old_ || old->used < lowest_old_->used)) lowest_old_ = old;
  for (Count& count : counts_) {
    const Reach reach = count.rule->reach;
    const std::int64_t seen = Invocations(perf, count.rule->counter);
    // A concurrent cycle has two pauses, and a collection's count rises before the pools are updated.
    const bool in_pause = perf.Long(CollectorCounter(count.rule->counter, "lastEntryTime")) >
                          perf.Long(CollectorCounter(count.rule->counter, "lastExitTime"));
    if (reach == Reach::kNone || in_pause || seen - count.seen < (reach == Reach::kRemark ? 2 : 1)) continue;
    count.seen = seen;
    CycleEnd end{.collector = count.collector, .reach = Reach::kYoung, .epoch = sample.epoch, .time = sample.time};
    if (reach != Reach::kYoung) {
      end.reach = Reach::kFull;
      if (reach == Reach::kFull || in_cycle_window_) end.after[*old_] = reach == Reach::kFull ? old : lowest_old_;
      in_cycle_window_ = true;
      lowest_old_ = old;
    }
    model_.Observe(end);
  }
}

void PerfHeap::Withdraw() noexcept {
  for (const Pool& pool : pools_) model_.Withdraw(pool.id);
  model_.Withdraw(HeapModel::kHeap);
}

void PerfHeap::Retire() {
  Withdraw();
  for (const Pool& pool : pools_) model_.Retire(pool.id);
  model_.Retire(HeapModel::kHeap);
}

void AddCollectionCounts(const PerfData& perf, Snapshot& out) {
  for (const CountRule& rule : Require(RulesOf(perf)).counts) {
    const std::optional<double> seconds = perf.Seconds(CollectorCounter(rule.counter, "time"));
    if (!seconds) continue;
    auto& summary = out.NewSeries(family::kGcCollection, {rule.gc}).summary;
    summary.sample_count = static_cast<std::uint64_t>(Invocations(perf, rule.counter));
    summary.sample_sum = *seconds;
  }
}

}  // namespace jvm_exporter
