#include <nlohmann/json.hpp>

#include "tests/support/trial.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using nlohmann::json;

constexpr const char* kPauses = "jvm_gc_pause_seconds_count";

std::string ConfigOf(const Plan& plan) {
  std::string config = "extra_thresholds: [";
  for (const Limit& limit : plan.limits) {
    config += "{name: " + limit.Name() + ", pool: " + limit.pool + ", kind: " + limit.kind +
              ", above: " + std::to_string(limit.mib) + "MiB}, ";
  }
  return config + "]\n";
}

/// A scrape takes time, so this is one that had no pause end while it did.
Scrape SteadyScrape(const Jvm& jvm) {
  for (Scrape scrape = jvm.Scrape();;) {
    Scrape next = jvm.Scrape();
    if (next.Sum(kPauses) == scrape.Sum(kPauses)) return scrape;
    scrape = std::move(next);
  }
}

/// Only the latest events are kept, so they are fetched all the while. It stops at one that is yet to be written.
class EventReader {
 public:
  void CatchUp(const Jvm& jvm, std::vector<ReportedPause>& pauses) {
    const json reply = json::parse(Get(jvm.port().number(), "/events").body);
    for (const json& event : reply["events"]) {
      const std::int64_t sequence = event["sequence"];
      if (last_ && sequence <= *last_) continue;
      if (last_ && sequence != *last_ + 1) return;
      last_ = sequence;
      const auto size = [&](const char* key) {
        return event.contains(key) ? std::optional<double>(event[key]) : std::nullopt;
      };
      if (!event.contains("pause_seconds")) continue;
      pauses.push_back({event["cause"], size("heap_before_bytes"), size("heap_after_bytes")});
    }
  }

 private:
  std::optional<std::int64_t> last_;
};

}  // namespace

Outcome RunPlan(const Plan& plan) {
  const TempDir files;
  Strings flags = HeapLogFlags(plan.runtime, files / "heap.log");
  flags.insert(flags.end(), plan.flags.begin(), plan.flags.end());
  Jvm jvm(plan.runtime, {.flags = flags, .config = ConfigOf(plan)});
  Outcome outcome;
  EventReader events;
  const auto run = [&](const std::string& command) {
    jvm.Start(command);
    WaitUntil(command, [&] {
      const bool finished = jvm.Finished() || !jvm.process().Running();
      events.CatchUp(jvm, outcome.pauses);
      return finished;
    });
    return jvm.Finish();
  };
  for (const std::string& command : plan.script) {
    run(command);
    outcome.scrapes.push_back(SteadyScrape(jvm));
  }
  run("Heap.gc 2");
  outcome.allocated = std::stod(run("Shapes.allocated"));
  jvm.FreshScrape("sampler");
  outcome.scrapes.push_back(SteadyScrape(jvm));
  events.CatchUp(jvm, outcome.pauses);
  // The log is written at a pause's end, after the hook.
  jvm.Exit();
  outcome.log_text = ReadFile(files / "heap.log");
  outcome.log = ParseHeapLog(plan.runtime.gc, outcome.log_text);
  return outcome;
}

}  // namespace jvm_exporter::test
