#include "exporter/http/basic_auth.h"

#include <yaml-cpp/binary.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "exporter/http/tokens.h"
#include "hooks/process/clocks.h"

// libxcrypt's function for $2a$, $2b$ and $2y$ alike. It leaves `output` as it is if `setting` is not such a hash.
extern "C" void crypt_bcrypt_rn(const char* phrase, std::size_t phrase_size, const char* setting,
                                std::size_t setting_size, char* output, std::size_t output_size, void* scratch,
                                std::size_t scratch_size);

namespace jvm_exporter {
namespace {

struct Credentials {
  std::string user;
  std::string password;
};

std::optional<Credentials> ParseCredentials(std::string_view header) {
  if (!IsToken(TakeToken(header, ' '), "basic")) return std::nullopt;
  // The decoder indexes a table with each char, signed as it is.
  const std::string_view encoded = TakeToken(header, ',');
  if (std::ranges::any_of(encoded, [](char c) { return c < '+' || c > 'z'; })) {
    return std::nullopt;
  }
  const std::vector<unsigned char> bytes = YAML::DecodeBase64(std::string(encoded));
  const auto colon = std::ranges::find(bytes, ':');
  // bcrypt would stop at a NUL, and so accept anything after a right password.
  if (colon == bytes.end() || std::ranges::count(bytes, '\0') != 0) return std::nullopt;
  return Credentials{.user = {bytes.begin(), colon}, .password = {colon + 1, bytes.end()}};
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

BasicAuth::BasicAuth(std::map<std::string, std::string> hashes_by_user) : hashes_(std::move(hashes_by_user)) {}

BasicAuth::Verdict BasicAuth::Check(std::string_view authorization, Clock::time_point now) {
  if (hashes_.empty()) return Verdict::kAllowed;
  const std::optional<Credentials> given = ParseCredentials(authorization);
  if (!given) return Verdict::kDenied;
  if (IsRemembered(given->user, given->password)) return Verdict::kAllowed;

  struct Place {
    std::atomic<int>& waiting;
    const int number = ++waiting;
    ~Place() { --waiting; }
  } const place{waiting_};
  return place.number <= kMaxWaiting ? Hash(given->user, given->password, now) : Verdict::kNotChecked;
}

bool BasicAuth::IsRemembered(const std::string& user, std::string_view password) {
  // bcrypt reads no further, so passwords that differ only after this are one password.
  constexpr std::size_t kSignificantBytes = 72;
  const std::scoped_lock lock(remembering_);
  const auto right = right_passwords_.find(user);
  return right != right_passwords_.end() && SameSecret(password.substr(0, kSignificantBytes),
                                                       std::string_view(right->second).substr(0, kSignificantBytes));
}

BasicAuth::Verdict BasicAuth::Hash(const std::string& user, const std::string& password, Clock::time_point now) {
  const std::scoped_lock lock(hashing_);
  if (IsRemembered(user, password)) return Verdict::kAllowed;
  if (rested_at_ > now + (kBurst - 1) * last_rest_) return Verdict::kNotChecked;

  // An unknown user costs as much as a known one, so that the time taken does not tell which names exist.
  const auto known = hashes_.find(user);
  const std::chrono::nanoseconds start = ThreadCpuTime();
  if (MatchesHash(password, (known != hashes_.end() ? known : hashes_.begin())->second) && known != hashes_.end()) {
    const std::scoped_lock remember(remembering_);
    right_passwords_[user] = password;
    return Verdict::kAllowed;
  }
  last_rest_ = (ThreadCpuTime() - start) * kRestFactor;
  rested_at_ = std::max(rested_at_, now) + last_rest_;
  return Verdict::kDenied;
}

}  // namespace jvm_exporter
