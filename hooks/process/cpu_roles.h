#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "metrics/model/source.h"

namespace jvm_exporter {

enum class ThreadRole : std::uint8_t { kGc, kCompiler, kVm, kExporter, kApplication };

/// `name` is the kernel's, which is cut to 15 bytes.
ThreadRole RoleOfThread(std::string_view name);

/// Splits this process's CPU time among the roles of HotSpot's threads. Only the few threads that are not the
/// application's are timed; it gets the rest, and so also the time of threads that came and went between two readings.
class CpuRoles final : public Source {
 public:
  void Read(Snapshot& out) override;

 private:
  struct Timed {
    ThreadRole role;
    std::chrono::nanoseconds counted{};
  };

  /// Whether the last listing named every thread, and there are still that many.
  [[nodiscard]] bool SeemsUnchanged() const;
  void FindThreads();
  std::chrono::nanoseconds& total(ThreadRole role) { return totals_[static_cast<std::size_t>(role)]; }

  std::unordered_map<pid_t, Timed> timed_;
  /// The threads of the last listing, and whether each one's name is settled.
  std::unordered_map<pid_t, bool> listed_;
  bool all_settled_ = false;
  std::chrono::steady_clock::time_point last_listing_, next_listing_, next_sum_;
  std::array<std::chrono::nanoseconds, 5> totals_{};
};

}  // namespace jvm_exporter
