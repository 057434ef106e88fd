#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace jvm_exporter {

/// Checks passwords against bcrypt hashes, on a budget, since the CPU that bcrypt burns is the application's. A
/// password that has been right once is remembered, and then costs nothing and waits for nothing. Thread-safe.
class BasicAuth {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Verdict : std::uint8_t { kAllowed, kDenied, kNotChecked };

  /// This many wrong passwords are checked in a row. After that, bcrypt gets one part in kRestFactor of a core.
  static constexpr int kBurst = 10;
  static constexpr int kRestFactor = 50;
  /// The most threads that hash or wait to; the server needs more workers than this.
  static constexpr int kMaxWaiting = 8;

  /// With no users, everyone is allowed.
  explicit BasicAuth(std::map<std::string, std::string> hashes_by_user);

  /// Takes the value of an Authorization header.
  Verdict Check(std::string_view authorization, Clock::time_point now = Clock::now());

 private:
  bool IsRemembered(const std::string& user, std::string_view password);
  Verdict Hash(const std::string& user, const std::string& password, Clock::time_point now);

  const std::map<std::string, std::string> hashes_;
  std::mutex remembering_;
  std::map<std::string, std::string> right_passwords_;
  std::atomic<int> waiting_ = 0;
  std::mutex hashing_;
  /// When all the failures so far will have been paid for with rest, and the rest that the last one cost.
  Clock::time_point rested_at_;
  Clock::duration last_rest_{};
};

}  // namespace jvm_exporter
