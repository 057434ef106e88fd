#include "hooks/process/cpu_roles.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "hooks/process/clocks.h"
#include "hooks/process/fields.h"
#include "hooks/process/procfs.h"
#include "metrics/catalog/process.h"
#include "metrics/heap/records.h"

namespace jvm_exporter {
namespace {

constexpr std::string_view kRoleNames[] = {"gc", "compiler", "vm", "exporter", "application"};

/// How names begin. The only threads that JDK 8 calls "Unknown Thread" are those of G1 and CMS.
constexpr std::pair<ThreadRole, std::string_view> kNamePrefixes[] = {
    {ThreadRole::kGc,
     "GC Thread#|GC task thread#|ParGC Thread#|Gang worker#|G1 |CMS Main Thread|CMS Thread#|Concurrent Mark|"
     "Surrogate Locke|Unknown Thread|Shenandoah |ZWorker|ZDirector|ZDriver|ZStat|ZUncommitter|ZUnmapper|XWorker#|"
     "XDirector|XDriver|XStat|XUncommitter|XUnmapper|RuntimeWorker#|StrDedup|StringDedup|String Deduplic"},
    {ThreadRole::kCompiler, "C1 CompilerThre|C2 CompilerThre|JVMCI|Sweeper thread"},
    {ThreadRole::kVm,
     "VM Thread|VM Periodic Tas|Service Thread|Signal Dispatch|Attach Listener|Reference Handl|Monitor Deflati|"
     "Notification Th|JFR |AsyncLog Thread|Native Heap Tri"},
    {ThreadRole::kExporter, "jvmexp"},
};

/// A listing paces itself, but the first of 10,000 new threads is not to put off the next for minutes.
constexpr std::chrono::seconds kLongestRest(60);
/// The count of threads does not show one that starts as another ends.
constexpr std::chrono::seconds kLongestTrustInCount(10);

/// The kernel's name for the CPU clock of a thread. Unlike pthread_getcpuclockid, it is safe once the thread has ended.
clockid_t CpuClockOf(pid_t thread) { return static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3 | 6); }

}  // namespace

ThreadRole RoleOfThread(std::string_view name) {
  for (const auto& [role, prefixes] : kNamePrefixes) {
    const auto begins = [&](std::string_view prefix) { return name.starts_with(prefix); };
    if (std::ranges::any_of(Split(prefixes, "|"), begins)) return role;
  }
  return ThreadRole::kApplication;
}

void CpuRoles::Read(Snapshot& out) {
  const auto now = std::chrono::steady_clock::now();
  if (now >= next_listing_ && (now >= last_listing_ + kLongestTrustInCount || !SeemsUnchanged())) {
    next_listing_ = now + std::min(RestAfter([&] { FindThreads(); }), kLongestRest);
    last_listing_ = now;
  }
  if (std::ranges::none_of(timed_, [](const auto& thread) { return thread.second.role == ThreadRole::kVm; })) {
    throw std::runtime_error("this JVM does not tell the kernel the names of its threads");
  }
  // Read first, so that what the others use meanwhile is not taken for the application's. The kernel adds up every
  // thread for it, so it too is paced.
  std::chrono::nanoseconds rest{};
  if (now >= next_sum_)
    next_sum_ = now + std::min(RestAfter([&] { rest = *ReadClock(CLOCK_PROCESS_CPUTIME_ID); }), kLongestRest);
  for (auto thread = timed_.begin(); thread != timed_.end();) {
    const auto time = ReadClock(CpuClockOf(thread->first));
    Timed& timed = thread->second;
    if (time >= timed.counted) {
      total(timed.role) += *time - std::exchange(timed.counted, *time);
      ++thread;
    } else {
      // It has ended. If there is a time, its id has gone to a new thread.
      listed_.erase(thread->first);
      thread = timed_.erase(thread);
    }
  }
  for (const auto& [role, prefixes] : kNamePrefixes) rest -= total(role);
  // A thread that is found late brings time that the application has had. That stands still until it has caught up.
  total(ThreadRole::kApplication) = std::max(total(ThreadRole::kApplication), rest);
  for (std::size_t i = 0; i < totals_.size(); ++i) out.Add(family::kCpuByRole, {kRoleNames[i]}, Seconds(totals_[i]));
}

bool CpuRoles::SeemsUnchanged() const { return all_settled_ && CountOwnThreads() == std::ssize(listed_); }

void CpuRoles::FindThreads() {
  const std::string folder = ProcessPath{} / "task/";
  std::unordered_map<pid_t, bool> listed(listed_.size());
  ForEachNumberIn(folder, [&](std::int64_t id) { listed.emplace(static_cast<pid_t>(id), false); });
  if (!listed.contains(static_cast<pid_t>(syscall(SYS_gettid)))) {
    throw std::runtime_error("/proc is missing, or is that of another PID namespace");
  }
  for (auto& [id, settled] : listed) {
    // A thread starts with the name of the one that made it, so a name counts as settled at its second reading.
    const auto before = listed_.find(id);
    settled = before != listed_.end();
    if (settled && before->second) continue;
    const auto name = ReadKernelFile(folder + std::to_string(id) + "/comm");
    const ThreadRole role = RoleOfThread(name.value_or(""));
    if (role != ThreadRole::kApplication) {
      timed_[id].role = role;
    } else {
      timed_.erase(id);
    }
  }
  listed_ = std::move(listed);
  all_settled_ = std::ranges::all_of(listed_, [](const auto& thread) { return thread.second; });
}

}  // namespace jvm_exporter
