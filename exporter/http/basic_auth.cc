#include "exporter/http/basic_auth.h"

#include <civetweb.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "exporter/http/password_check.h"
#include "exporter/http/tokens.h"
#include "hooks/process/clocks.h"

namespace jvm_exporter {
namespace {

/// "user:password"; empty if the header has no such thing.
std::string Decode(std::string_view header) {
  if (!IsToken(TakeToken(header, ' '), "basic")) return "";
  const std::string_view encoded = TakeToken(header, ',');
  std::string text(encoded.size(), '\0');
  std::size_t size = 0;
  if (mg_base64_decode(encoded.data(), static_cast<int>(encoded.size()), text.data(), &size) != -1) return "";
  text.resize(size);
  return text;
}

}  // namespace

bool BasicAuth::Attempt::IsSame(const Attempt& other) const {
  return user == other.user && SameSecret(password, other.password) && hash == other.hash;
}

bool BasicAuth::Attempt::Succeeds(const Users& users) const { return IsRight(password, Against(users)) && hash; }

std::optional<BasicAuth::Attempt> BasicAuth::Parse(const Users& users, std::string_view authorization) {
  const std::string text = Decode(authorization);
  const std::size_t colon = text.find(':');
  // bcrypt would stop at a NUL, and so accept anything after a right password.
  if (colon == std::string::npos || text.find('\0') != std::string::npos) return std::nullopt;
  Attempt attempt{.user = text.substr(0, colon)};
  // A name may have a colon too. The longest that fits comes last.
  for (const auto& [user, hash] : users) {
    if (text.starts_with(user) && text[user.size()] == ':') attempt = {user, hash};
  }
  // bcrypt reads no further, so passwords that differ only after this are one password.
  constexpr std::size_t kSignificantBytes = 72;
  const bool is_bcrypt = attempt.Against(users).algorithm.kind == PasswordAlgorithm::Kind::kBcrypt;
  attempt.password = text.substr(attempt.user.size() + 1, is_bcrypt ? kSignificantBytes : std::string::npos);
  constexpr std::size_t kLongestUnknownName = 256;
  if (!attempt.hash) attempt.user = attempt.user.substr(0, kLongestUnknownName);
  return attempt;
}

BasicAuth::Verdict BasicAuth::Check(const Users& users, std::string_view authorization, Clock::time_point now) {
  if (users.empty()) return Verdict::kAllowed;
  const std::optional<Attempt> attempt = Parse(users, authorization);
  if (!attempt) return Verdict::kDenied;
  if (!IsCostly(attempt->Against(users))) return attempt->Succeeds(users) ? Verdict::kAllowed : Verdict::kDenied;
  if (const std::optional<Verdict> known = Recall(*attempt)) return *known;

  struct Place {
    std::atomic<int>& waiting;
    const int number = ++waiting;
    ~Place() { --waiting; }
  } const place{waiting_};
  return place.number <= kMaxWaiting ? Hash(users, *attempt, now) : Verdict::kNotChecked;
}

std::optional<BasicAuth::Verdict> BasicAuth::Recall(const Attempt& attempt) {
  const std::scoped_lock lock(remembering_);
  const auto right = right_.find(attempt.user);
  if (right != right_.end() && attempt.IsSame(right->second)) return Verdict::kAllowed;
  const auto wrong = std::ranges::find_if(wrong_, [&](const Attempt& known) { return attempt.IsSame(known); });
  if (wrong == wrong_.end()) return std::nullopt;
  std::rotate(wrong, wrong + 1, wrong_.end());
  return Verdict::kDenied;
}

BasicAuth::Verdict BasicAuth::Hash(const Users& users, const Attempt& attempt, Clock::time_point now) {
  const std::scoped_lock lock(hashing_);
  if (const std::optional<Verdict> known = Recall(attempt)) return *known;
  if (rested_at_ > now + (kBurst - 1) * last_rest_) return Verdict::kNotChecked;

  const std::chrono::nanoseconds start = ThreadCpuTime();
  const bool is_right = attempt.Succeeds(users);
  const std::scoped_lock remember(remembering_);
  if (is_right) {
    right_[attempt.user] = attempt;
    return Verdict::kAllowed;
  }
  last_rest_ = (ThreadCpuTime() - start) * kRestFactor;
  rested_at_ = std::max(rested_at_, now) + last_rest_;
  if (wrong_.size() == kWrongRemembered) wrong_.pop_front();
  wrong_.push_back(attempt);
  return Verdict::kDenied;
}

}  // namespace jvm_exporter
