#include "metrics/model/feed.h"

#include <exception>
#include <utility>

#include "metrics/model/feed_health.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

Feed::Feed(std::string name) : name_(std::move(name)) {}

Feed::Reading Feed::Read(Source& source) {
  try {
    auto values = std::make_shared<Snapshot>();
    source.Read(*values);
    return {.values = std::move(values)};
  } catch (const std::exception& error) {
    source.Withdraw();
    return {.failure = error.what()};
  }
}

void Feed::Show(Reading reading, bool ages) {
  // Declared first, so that a large reading is freed after the lock.
  std::optional<Reading> previous;
  const std::scoped_lock lock(mutex_);
  if (!reading.failure) last_success_ = Clock::now();
  previous = std::exchange(latest_, std::move(reading));
  ages_ = ages;
}

bool Feed::Refresh(Source& source) {
  Reading reading = Read(source);
  const bool succeeded = !reading.failure;
  Show(std::move(reading), source.period() != Source::kOnce);
  return succeeded;
}

void Feed::ReadAtScrape(std::unique_ptr<Source> source) {
  const std::scoped_lock lock(mutex_);
  read_at_scrape_ = std::move(source);
  ages_ = false;
}

void Feed::Succeed() { Show({}, false); }

void Feed::Fail(std::string reason) { Show({.failure = std::move(reason)}, true); }

void Feed::Clear() {
  const std::scoped_lock lock(mutex_);
  read_at_scrape_.reset();
  latest_.reset();
  last_success_.reset();
}

void Feed::AddTo(Snapshot& out) const {
  const std::scoped_lock lock(mutex_);
  std::optional<Reading> reading = read_at_scrape_ ? Read(*read_at_scrape_) : latest_;
  if (!reading) return;
  const Clock::time_point now = Clock::now();
  if (reading->failure) {
    out.Add(family::kSourceFailure, {name_, *reading->failure}, 1);
  } else if (!ages_) {
    last_success_ = now;
  }
  out.Add(family::kSourceSuccess, {name_}, !reading->failure);
  if (last_success_) out.Add(family::kSourceAge, {name_}, Seconds(now - *last_success_));
  if (reading->values) out.Share(std::move(reading->values));
}

}  // namespace jvm_exporter
