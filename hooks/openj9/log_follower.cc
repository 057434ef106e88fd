#include "hooks/openj9/log_follower.h"

#include <sys/stat.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>
#include <stdexcept>
#include <utility>

#include "hooks/openj9/log_names.h"

namespace jvm_exporter {
namespace {

void KeepLastWritten(LogSets& sets, std::size_t count) {
  std::vector<std::pair<std::time_t, std::string>> by_time;
  for (const auto& [name, paths] : sets) {
    std::time_t written = 0;
    for (const std::string& path : paths) {
      if (struct stat status{}; stat(path.c_str(), &status) == 0) written = std::max(written, status.st_mtime);
    }
    by_time.emplace_back(written, name);
  }
  std::ranges::sort(by_time, std::greater());
  for (const auto& [written, name] : std::span(by_time).subspan(count)) sets.erase(name);
}

}  // namespace

std::vector<LoggedJvm> ReadVerboseGcFiles(const std::vector<std::string>& paths,
                                          const std::vector<ThresholdSpec>& thresholds) {
  LogSets sets;
  for (const std::string& path : paths) sets[RotatedSetName(path)].insert(path);
  std::vector<LoggedJvm> jvms;
  for (const auto& [name, files] : sets) {
    RotatedLog log(thresholds);
    // The first call only looks.
    log.CatchUp(files);
    if (const auto problems = log.CatchUp(files); !problems.empty()) throw std::runtime_error(problems.front());
    log.Finish();
    jvms.push_back({name, log.metrics(), log.understood()});
  }
  return jvms;
}

VerboseGcFollower::VerboseGcFollower(std::vector<std::string> globs, std::vector<ThresholdSpec> thresholds)
    : globs_(std::move(globs)), thresholds_(std::move(thresholds)) {}

void VerboseGcFollower::Configure(std::vector<std::string> globs, std::vector<ThresholdSpec> thresholds) {
  globs_ = std::move(globs);
  thresholds_ = std::move(thresholds);
  for (auto& [name, log] : logs_) log.SetThresholds(thresholds_);
}

std::set<std::string> VerboseGcFollower::CatchUp() {
  std::set<std::string> problems;
  LogSets sets;
  for (const std::string& glob : globs_) {
    if (!FindLogs(glob, sets)) problems.insert(glob + ": no file matches yet");
  }
  if (sets.size() > kMostJvms) {
    problems.insert("more than " + std::to_string(kMostJvms) + " verbose GC logs match; the oldest are not followed");
    KeepLastWritten(sets, kMostJvms);
  }

  std::erase_if(logs_, [&sets](const auto& log) { return !sets.contains(log.first); });
  for (const auto& [name, paths] : sets) {
    RotatedLog& log = logs_.try_emplace(name, thresholds_).first->second;
    std::ranges::move(log.CatchUp(paths), std::inserter(problems, problems.end()));
  }
  return problems;
}

std::vector<std::string> VerboseGcFollower::Poll() {
  std::set<std::string> problems = CatchUp();
  if (std::ranges::any_of(logs_, [](const auto& log) { return log.second.behind(); })) problems = CatchUp();

  std::vector<LoggedJvm> jvms;
  for (const auto& [name, log] : logs_) {
    if (log.begun()) jvms.push_back({name, log.metrics()});
  }
  std::vector<std::string> news;
  std::ranges::set_difference(problems, problems_, std::back_inserter(news));
  problems_ = std::move(problems);
  const std::scoped_lock lock(mutex_);
  jvms_ = std::move(jvms);
  return news;
}

std::vector<LoggedJvm> VerboseGcFollower::Jvms() const {
  const std::scoped_lock lock(mutex_);
  return jvms_;
}

}  // namespace jvm_exporter
