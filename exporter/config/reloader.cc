#include "exporter/config/reloader.h"

#include <algorithm>
#include <exception>
#include <new>
#include <utility>

#include "exporter/config/config_file.h"
#include "exporter/config/restart.h"
#include "hooks/source/warn.h"
#include "metrics/catalog/exporter.h"
#include "metrics/catalog/mbeans.h"
#include "metrics/model/units.h"

namespace jvm_exporter {

Reloader::Reloader(Options options) : options_(std::move(options)) {}

void Reloader::Load() try {
  Reading reading;
  try {
    if (has_file()) reading.text = ReadConfigFile(options_.file);
  } catch (const ConfigError& error) {
    reading.error = error.what();
  }
  Apply(reading);
} catch (const std::exception& error) {
  last_complaint_ = error.what();
  throw;
}

std::optional<Reloader::Reading> Reloader::Read() const try {
  return Reading{.text = ReadConfigFile(options_.file)};
} catch (const ConfigUnavailable&) {
  return std::nullopt;
} catch (const ConfigError& error) {
  return Reading{.error = error.what()};
}

void Reloader::Look() {
  const std::optional<Reading> reading = Read();
  if (std::exchange(last_seen_, reading) != reading || !reading || reading == dealt_with_) return;
  // With nothing in force there is no password to keep, and an empty file may be one that is about to have some.
  if (!running_ && *reading == Reading{}) return;
  try {
    Apply(*reading);
    ++reloads_;
    last_complaint_.clear();
  } catch (const std::bad_alloc&) {
    dealt_with_.reset();
    throw;
  } catch (const std::exception& error) {
    if (running_) Report(false);
    ++failed_reloads_;
    if (std::exchange(last_complaint_, error.what()) == error.what()) return;
    Warn(last_complaint_ + (running_ ? " (the previous configuration stays)" : " (nothing is served)"));
  }
}

void Reloader::Apply(const Reading& reading) {
  dealt_with_ = reading;
  if (!reading.error.empty()) throw ConfigError(reading.error);
  Config next = has_file() ? Schema(options_.sources).Parse(reading.text, options_.file, options_.through_jar)
                           : Schema::Defaults(options_.sources);
  if (options_.listen) next.web.listen = *options_.listen;
  std::vector<std::string> fixed_sources;
  for (const SourceSpec& source : options_.sources) {
    if (source.needs_restart) fixed_sources.emplace_back(source.name);
  }
  std::string held_back;
  if (running_) {
    for (const std::string& change : KeepWhatNeedsARestart(*running_, fixed_sources, next)) {
      held_back += (held_back.empty() ? "" : ", ") + change;
    }
  }
  // A certificate may come later than the file that names it, so if this fails it is tried again at the next look.
  if (next.web.tls) dealt_with_.reset();
  options_.apply(next);
  dealt_with_ = reading;
  for (const std::string& warning : next.warnings) {
    if (!running_ || std::ranges::count(running_->warnings, warning) == 0) Warn(warning);
  }
  reads_mbeans_ = next.mbeans.enabled;
  running_ = std::move(next);
  if (has_file()) Report(held_back.empty());
  if (!held_back.empty())
    Warn(options_.file.string() + ": a restart is needed for " + held_back + "; the rest is applied");
}

void Reloader::Report(bool all_in_force) {
  if (all_in_force) {
    registry_.AddGauge(family::kReloadTime).Set(Seconds(std::chrono::system_clock::now().time_since_epoch()));
  }
  registry_.AddGauge(family::kReloadSuccessful).Set(all_in_force ? 1 : 0);
}

void Reloader::AddTo(Snapshot& out) const {
  registry_.AddTo(out);
  if (!reads_mbeans_) return;
  out.Add(family::kJmxBuildInfo, {"jvm_exporter", JVM_EXPORTER_VERSION}, 1);
  out.Add(family::kJmxReloads, {}, reloads_.load());
  out.Add(family::kJmxFailedReloads, {}, failed_reloads_.load());
}

void Reloader::Watch(const Latch& end) {
  // Each look is a wake-up that the JVM pays for, so the first after an edit may come later than the second.
  const auto rest = [this] { return last_seen_ == dealt_with_ ? 2 * kPeriod : kPeriod; };
  while (!end.WaitUntil(std::chrono::steady_clock::now() + rest())) {
    try {
      Look();
    } catch (const std::bad_alloc&) {
      continue;
    }
  }
}

}  // namespace jvm_exporter
