#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "exporter/config/web_config.h"

namespace jvm_exporter {

/// Checks passwords against bcrypt hashes, on a budget, since the CPU that bcrypt burns is the application's. A
/// password that has been checked, right or wrong, is remembered, and then costs nothing and waits for nothing.
/// Thread-safe.
class BasicAuth {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Verdict : std::uint8_t { kAllowed, kDenied, kNotChecked };

  /// This many wrong passwords are checked in a row. After that, bcrypt gets one part in kRestFactor of a core.
  static constexpr int kBurst = 10;
  static constexpr int kRestFactor = 50;
  /// The most threads that hash or wait to; the server needs more workers than this.
  static constexpr int kMaxWaiting = 8;
  static constexpr std::size_t kWrongRemembered = 64;

  /// Takes the value of an Authorization header. With no users, everyone is allowed. They may differ from call to call.
  Verdict Check(const Users& users, std::string_view authorization, Clock::time_point now = Clock::now());

 private:
  /// It holds the hash, so that a verdict lapses when a reload changes that. An unknown user's is empty.
  struct Attempt {
    std::string user;
    std::string hash;
    std::string password;

    [[nodiscard]] bool IsSame(const Attempt& other) const;
  };

  static std::optional<Attempt> Parse(const Users& users, std::string_view authorization);
  std::optional<Verdict> Recall(const Attempt& attempt);
  Verdict Hash(const Users& users, const Attempt& attempt, Clock::time_point now);

  std::mutex remembering_;
  /// By user.
  std::map<std::string, Attempt> right_;
  /// The latest last.
  std::deque<Attempt> wrong_;
  std::atomic<int> waiting_ = 0;
  std::mutex hashing_;
  /// When all the failures so far will have been paid for with rest, and the rest that the last one cost.
  Clock::time_point rested_at_;
  Clock::duration last_rest_{};
};

}  // namespace jvm_exporter
