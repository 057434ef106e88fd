#include "metrics/model/feed.h"

#include <exception>
#include <utility>

#include "metrics/model/feed_health.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

Feed::Feed(std::string name) : name_(std::move(name)) {}

std::optional<std::string> Feed::Read(Source& source, Snapshot& out) {
  try {
    out.AddAllOrNothing([&source](Snapshot& values) { source.Read(values); });
    return std::nullopt;
  } catch (const std::exception& error) {
    source.Withdraw();
    return error.what();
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
  auto values = std::make_shared<Snapshot>();
  Reading reading{.failure = Read(source, *values)};
  const bool succeeded = !reading.failure;
  values->Trim();
  if (succeeded) reading.values = std::move(values);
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
  std::optional<Reading> reading = read_at_scrape_ ? Reading{.failure = Read(*read_at_scrape_, out)} : latest_;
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
