#include "hooks/source/lane.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "hooks/source/function_source.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds kLongestBackoff = 60s;
/// How much sooner than it is due a source is read, rather than wait a whole beat.
constexpr std::chrono::milliseconds kEarly = 250ms;

}  // namespace

Lane::Lane(std::string name, const std::vector<SourceSpec>& sources, Parts parts)
    : parts_(parts), heartbeat_(parts.metrics.AddFeed(std::move(name))) {
  // What scrapes read comes first, so that it is there even if the lane blocks at once.
  for (const bool at_scrape : {true, false}) {
    for (const SourceSpec& spec : sources) {
      if (spec.way.needs == Needs::kHook || (spec.way.needs == Needs::kAGlance) != at_scrape) continue;
      jobs_.push_back({spec, parts.metrics.AddFeed(std::string(spec.name))});
    }
  }
}

Lane::Clock::time_point Lane::Tick(const std::shared_ptr<const AllSourceSettings>& settings, Clock::time_point now,
                                   bool in_full, const std::function<void()>& settled) {
  if (settings != settings_) {
    Configure(*settings);
    settings_ = settings;
    settled_ = false;
  }
  bool had_room = true;
  for (Job& job : jobs_) {
    Progress& progress = job.progress;
    if (!job.settings.enabled || progress.done || now + kEarly < progress.Due(in_full)) continue;
    if (parts_.death.IsOpen()) return now;
    // One that is skipped for a full heap stays due.
    progress.last_reading.reset();
    try {
      if (!Turn([&] { return Run(job, now); })) had_room = false;
    } catch (const std::exception& error) {
      if (progress.source) progress.source->Withdraw();
      job.feed.Fail(error.what());
      BackOff(job, now);
    }
  }
  // A JVM that is ending fails calls for no reason that anyone needs to hear.
  if (had_room && !parts_.death.IsOpen() && !std::exchange(settled_, true)) settled();
  FunctionSource nothing([](Snapshot& /*out*/) {});
  if (in_full) heartbeat_.Refresh(nothing);
  Clock::time_point needed = Clock::time_point::max();
  for (const Job& job : jobs_) {
    if (job.settings.enabled && !job.progress.done) needed = std::min(needed, job.progress.Due(false));
  }
  return needed;
}

Lane::Clock::time_point Lane::Progress::Due(bool in_full) const {
  if (!last_reading) return retry;
  const std::chrono::seconds period = in_full ? source->period() : source->period_at_rest();
  return period == Source::kUntilAsked ? Clock::time_point::max() : *last_reading + period;
}

void Lane::Hasten(std::chrono::seconds period) {
  for (Job& job : jobs_) {
    if (job.progress.source && job.progress.source->period() <= period) job.progress.last_reading.reset();
  }
}

void Lane::Configure(const AllSourceSettings& all) {
  for (Job& job : jobs_) {
    const SourceSettings& settings = all.find(job.spec.name)->second;
    if (settings == job.settings && settings.asked_for == job.settings.asked_for) continue;
    if (job.progress.source) job.progress.source->Retire();
    job.feed.Clear();
    job.progress = {};
    job.settings = settings;
    job.reloaded = settings_ != nullptr;
  }
}

bool Lane::Run(Job& job, Clock::time_point now) {
  if (!job.progress.source && !Start(job)) {
    job.feed.Fail("the heap is too full to start this collector");
    return false;
  }
  if (!job.progress.source) return true;
  if (!HasRoomToRead(job.progress.needs)) return false;
  Read(job, now);
  return true;
}

std::unique_ptr<Source> Lane::Make(const Way& way, const SourceContext& context) {
  const auto* make = std::get_if<Way::Maker>(&way.make);
  return make != nullptr ? (*make)(context) : nullptr;
}

bool Lane::Start(Job& job) {
  Progress& progress = job.progress;
  std::unique_ptr<Source> source;
  for (const Way* way : {&job.spec.way, &job.spec.otherwise}) {
    if (source || way->needs == Needs::kHook) break;
    if (way->needs != Needs::kAGlance && !HasRoomToMake()) return false;
    source = Make(*way, {parts_.metrics, parts_.hotspot, job.settings, job.reloaded});
    progress.needs = way->needs;
  }
  const bool would_leak = progress.needs == Needs::kJavaHeap && Leaks();
  if (source && progress.needs == Needs::kAGlance) {
    job.feed.ReadAtScrape(std::move(source));
  } else if (source && (!would_leak || source->period() == Source::kOnce)) {
    progress.source = std::move(source);
  } else {
    job.feed.Clear();
  }
  progress.done = !progress.source;
  return true;
}

void Lane::Read(Job& job, Clock::time_point now) {
  Progress& progress = job.progress;
  const bool succeeded = job.feed.Refresh(*progress.source);
  if (progress.source->period() != Source::kOnce) {
    progress.last_reading = now;
  } else if (succeeded) {
    progress.done = true;
  } else {
    BackOff(job, now);
  }
}

void Lane::BackOff(Job& job, Clock::time_point now) {
  Progress& progress = job.progress;
  progress.retry = now + std::exchange(progress.backoff, std::min(progress.backoff * 2, kLongestBackoff));
  // Each try may allocate.
  progress.done = Leaks();
}

}  // namespace jvm_exporter
