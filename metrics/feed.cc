#include "metrics/feed.h"

#include <exception>
#include <utility>

#include "metrics/catalog/exporter.h"
#include "metrics/records.h"

namespace jvm_exporter {

Feed::Feed(std::string name) : name_(std::move(name)) {}

Feed::Reading Feed::Read(Source& source) {
  try {
    Reading reading;
    source.Read(reading.values);
    return reading;
  } catch (const std::exception& error) {
    return {.values = {}, .failure = error.what()};
  }
}

bool Feed::Refresh(Source& source) {
  Reading reading = Read(source);
  const bool succeeded = !reading.failure;
  const bool ages = source.period() != Source::kOnce;
  const std::scoped_lock lock(mutex_);
  latest_ = std::move(reading);
  ages_ = ages;
  if (succeeded) last_success_ = Clock::now();
  return succeeded;
}

void Feed::ReadAtScrape(std::unique_ptr<Source> source) {
  const std::scoped_lock lock(mutex_);
  read_at_scrape_ = std::move(source);
}

void Feed::Succeed() {
  const std::scoped_lock lock(mutex_);
  latest_ = Reading{};
  last_success_ = Clock::now();
}

void Feed::Fail(std::string reason) {
  const std::scoped_lock lock(mutex_);
  latest_ = Reading{.values = {}, .failure = std::move(reason)};
}

void Feed::Withdraw() {
  const std::scoped_lock lock(mutex_);
  latest_.reset();
}

void Feed::CollectInto(Snapshot& out) const {
  const std::scoped_lock lock(mutex_);
  std::optional<Reading> reading = read_at_scrape_ ? Read(*read_at_scrape_) : latest_;
  if (!reading) return;
  const Clock::time_point now = Clock::now();
  if (reading->failure) {
    out.Add(family::kCollectorFailure, {name_, *reading->failure}, 1);
  } else if (!ages_) {
    last_success_ = now;
  }
  out.Add(family::kCollectorSuccess, {name_}, !reading->failure);
  if (last_success_) out.Add(family::kCollectorAge, {name_}, Seconds(now - *last_success_));
  out.Merge(std::move(reading->values));
}

}  // namespace jvm_exporter
