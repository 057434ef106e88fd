#include "exporter/http/basic_auth.h"

#include <civetweb.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <utility>

#include "exporter/http/tokens.h"
#include "hooks/process/clocks.h"

// libxcrypt's function for $2a$, $2b$ and $2y$ alike. It leaves `output` as it is if `setting` is not such a hash.
extern "C" void crypt_bcrypt_rn(const char* phrase, std::size_t phrase_size, const char* setting,
                                std::size_t setting_size, char* output, std::size_t output_size, void* scratch,
                                std::size_t scratch_size);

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

/// Takes a time that does not depend on where the two differ.
bool SameSecret(std::string_view given, std::string_view secret) {
  std::size_t difference = given.size() ^ secret.size();
  for (std::size_t i = 0; i < std::min(given.size(), secret.size()); ++i) {
    difference |= static_cast<unsigned char>(given[i] ^ secret[i]);
  }
  return difference == 0;
}

bool MatchesHash(const std::string& password, const std::string& hash) {
  std::array<char, CRYPT_OUTPUT_SIZE> computed{'*'};
  alignas(std::max_align_t) std::array<char, ALG_SPECIFIC_SIZE> scratch;
  crypt_bcrypt_rn(password.c_str(), password.size(), hash.c_str(), hash.size(), computed.data(), computed.size(),
                  scratch.data(), scratch.size());
  return computed[0] == '$' && SameSecret(computed.data(), hash);
}

}  // namespace

bool BasicAuth::Attempt::IsSame(const Attempt& other) const {
  return user == other.user && SameSecret(password, other.password) && hash == other.hash;
}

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
  attempt.password = text.substr(attempt.user.size() + 1, kSignificantBytes);
  constexpr std::size_t kLongestUnknownName = 256;
  if (attempt.hash.empty()) attempt.user = attempt.user.substr(0, kLongestUnknownName);
  return attempt;
}

BasicAuth::Verdict BasicAuth::Check(const Users& users, std::string_view authorization, Clock::time_point now) {
  if (users.empty()) return Verdict::kAllowed;
  const std::optional<Attempt> attempt = Parse(users, authorization);
  if (!attempt) return Verdict::kDenied;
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

  // An unknown user costs as much as a known one, so that the time taken does not tell which names exist.
  const bool known = !attempt.hash.empty();
  const std::chrono::nanoseconds start = ThreadCpuTime();
  const bool is_right = MatchesHash(attempt.password, known ? attempt.hash : users.begin()->second) && known;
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
