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

/// Checks passwords on a budget, since the CPU that bcrypt and PBKDF2 burn is the application's. Such a
/// password that has been checked, right or wrong, is remembered, and then costs nothing and waits for nothing.
/// Thread-safe.
class BasicAuth {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Verdict : std::uint8_t { kAllowed, kDenied, kNotChecked };

  /// This many wrong passwords are checked in a row. After that, hashing gets one part in kRestFactor of a core.
  static constexpr int kBurst = 10;
  static constexpr int kRestFactor = 50;
  /// The most threads that hash or wait to; the server needs more workers than this.
  static constexpr int kMaxWaiting = 8;
  static constexpr std::size_t kWrongRemembered = 64;

  /// Takes the value of an Authorization header. With no users, everyone is allowed. They may differ from call to call.
  Verdict Check(const Users& users, std::string_view authorization, Clock::time_point now = Clock::now());

 private:
  /// It holds the hash, so that a verdict lapses when a reload changes that. An unknown user has none.
  struct Attempt {
    std::string user;
    std::optional<Password> hash;
    std::string password;

    [[nodiscard]] bool IsSame(const Attempt& other) const;
    /// An unknown user costs as much as a known one, so that the time taken does not tell which names exist.
    [[nodiscard]] const Password& Against(const Users& users) const { return hash ? *hash : users.begin()->second; }
    [[nodiscard]] bool Succeeds(const Users& users) const;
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
