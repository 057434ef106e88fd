#include "hooks/host/process_table.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

namespace jvm_exporter {
namespace {

/// A JVM has more by the time that it has made its PerfData. A zombie, or a JVM's child before its exec, has one.
constexpr std::int64_t kLeastThreads = 3;
/// In scans.
constexpr std::uint64_t kLongestRest = 32;

}  // namespace

void ProcessTable::Scan(const Visitor& visitor) {
  ++scans_;
  std::optional<std::string> problem;
  const bool listed = ForEachNumberIn(procfs_, [&](std::int64_t number) {
    const auto pid = static_cast<pid_t>(number);
    try {
      Visit(pid, visitor);
    } catch (const std::exception& error) {
      if (const auto known = entries_.find(pid); known != entries_.end()) known->second.last_seen = scans_;
      if (!problem) problem = error.what();
    }
  });
  if (!listed) throw std::runtime_error("cannot list the processes in " + procfs_);
  std::erase_if(entries_, [&](const auto& entry) {
    if (entry.second.last_seen != scans_) visitor.gone(entry.first);
    return entry.second.last_seen != scans_;
  });
  if (problem) throw std::runtime_error(*problem);
}

void ProcessTable::Reconsider() {
  for (auto& [pid, entry] : entries_) {
    if (std::exchange(entry.settled, false)) entry.next_look = 0;
  }
}

void ProcessTable::Visit(pid_t pid, const Visitor& visitor) {
  const ProcessPath process{procfs_, pid};
  const std::optional<TaskStat> stat = TaskStat::Parse(ReadKernelFile(process / "stat").value_or(""));
  if (!stat || stat->threads < kLeastThreads) return;
  const Entry fresh{.started = stat->started_after_boot_seconds};
  Entry& entry = entries_.try_emplace(pid, fresh).first->second;
  if (entry.started != fresh.started) {
    visitor.gone(pid);
    entry = fresh;
  }
  entry.last_seen = scans_;
  const bool grown = stat->threads > entry.most_threads;
  if (entry.settled || (!grown && scans_ < entry.next_look)) return;
  entry.settled = visitor.look(process);
  entry.most_threads = std::max(entry.most_threads, stat->threads);
  entry.rest = grown ? 1 : std::min(entry.rest * 2, kLongestRest);
  entry.next_look = scans_ + entry.rest;
}

}  // namespace jvm_exporter
