#include "hooks/source/lane.h"

#include <algorithm>
#include <exception>
#include <new>
#include <utility>

#include "hooks/source/function_source.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds kLongestBackoff = 60s;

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

void Lane::Tick(const std::shared_ptr<const AllSourceSettings>& settings, const std::function<void()>& settled) {
  if (settings != settings_) {
    Configure(*settings);
    settings_ = settings;
    settled_ = false;
  }
  bool had_room = true;
  for (Job& job : jobs_) {
    Progress& progress = job.progress;
    progress.wait = std::max(progress.wait - 1s, 0s);
    if (!job.settings.enabled || progress.done || progress.wait > 0s) continue;
    if (parts_.death.IsOpen()) return;
    try {
      if (!Turn([&] { return Run(job); })) had_room = false;
    } catch (const std::exception& error) {
      if (progress.source) progress.source->Withdraw();
      job.feed.Fail(error.what());
      BackOff(job);
    }
  }
  // A JVM that is ending fails calls for no reason that anyone needs to hear.
  if (had_room && !parts_.death.IsOpen() && !std::exchange(settled_, true)) settled();
  FunctionSource nothing([](Snapshot& /*out*/) {});
  heartbeat_.Refresh(nothing);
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

bool Lane::Run(Job& job) {
  if (!job.progress.source && !Start(job)) {
    job.feed.Fail("the heap is too full to start this collector");
    return false;
  }
  if (!job.progress.source) return true;
  if (!HasRoomToRead(job.progress.needs)) return false;
  Read(job);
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

void Lane::Read(Job& job) {
  Progress& progress = job.progress;
  const bool succeeded = job.feed.Refresh(*progress.source);
  if (progress.source->period() != Source::kOnce) {
    progress.wait = progress.source->period();
  } else if (succeeded) {
    progress.done = true;
  } else {
    BackOff(job);
  }
}

void Lane::BackOff(Job& job) {
  Progress& progress = job.progress;
  progress.wait = std::exchange(progress.backoff, std::min(progress.backoff * 2, kLongestBackoff));
  // Each try may allocate.
  progress.done = Leaks();
}

void EverySecond(const Latch& end, const std::function<void()>& tick,
                 const std::function<void(std::chrono::steady_clock::time_point)>& between) {
  using Clock = std::chrono::steady_clock;
  for (Clock::time_point due = Clock::now(); !end.WaitUntil(due);) {
    try {
      tick();
      due = Clock::now() + 1s;
      if (between) between(due);
    } catch (const std::bad_alloc&) {
      due = Clock::now() + 1s;
    }
  }
}

}  // namespace jvm_exporter
