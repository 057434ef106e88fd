#include "exporter/http/password_check.h"

#include <array>
#include <cstddef>
#include <stdexcept>

#include "exporter/http/open_ssl.h"

// libxcrypt's function for $2a$, $2b$ and $2y$ alike. It leaves `output` as it is if `setting` is not such a hash.
extern "C" void crypt_bcrypt_rn(const char* phrase, std::size_t phrase_size, const char* setting,
                                std::size_t setting_size, char* output, std::size_t output_size, void* scratch,
                                std::size_t scratch_size);

namespace jvm_exporter {
namespace {

using Kind = PasswordAlgorithm::Kind;

const OpenSsl& Hasher() {
  static const OpenSsl ssl("a passwordHash");
  return ssl;
}

/// Something that is no hash if it fails.
std::string Bcrypt(const std::string& given, const std::string& hash) {
  std::array<char, CRYPT_OUTPUT_SIZE> computed{'*'};
  alignas(std::max_align_t) std::array<char, ALG_SPECIFIC_SIZE> scratch;
  crypt_bcrypt_rn(given.c_str(), given.size(), hash.c_str(), hash.size(), computed.data(), computed.size(),
                  scratch.data(), scratch.size());
  return computed[0] == '$' ? computed.data() : "";
}

std::string Pbkdf2(const std::string& given, const Password& password) {
  const OpenSsl& ssl = Hasher();
  const EVP_MD* digest = ssl.EVP_get_digestbyname(password.algorithm.digest);
  std::string hash(password.secret.size(), '\0');
  if (digest == nullptr ||
      ssl.PKCS5_PBKDF2_HMAC(given.data(), static_cast<int>(given.size()), BytesOf(password.salt),
                            static_cast<int>(password.salt.size()), password.iterations, digest,
                            static_cast<int>(hash.size()), reinterpret_cast<unsigned char*>(hash.data())) != 1) {
    throw std::runtime_error("OpenSSL cannot compute PBKDF2 (" + ssl.TakeReason() + ")");
  }
  return hash;
}

std::string HashOf(const std::string& given, const Password& password) {
  switch (password.algorithm.kind) {
    case Kind::kBcrypt:
      return Bcrypt(given, password.secret);
    case Kind::kDigest:
      return Hasher().Digest(password.algorithm.digest, password.salt + ":" + given);
    case Kind::kPbkdf2:
      return Pbkdf2(given, password);
    case Kind::kPlain:
      break;
  }
  return given;
}

}  // namespace

bool SameSecret(std::string_view given, std::string_view secret) {
  if (secret.empty()) return given.empty();
  std::size_t difference = given.size() ^ secret.size();
  for (std::size_t i = 0; i < given.size(); ++i) {
    difference |= static_cast<unsigned char>(given[i] ^ secret[i % secret.size()]);
  }
  return difference == 0;
}

void PrepareToCheck(const Password& password) {
  if (password.algorithm.digest != nullptr) static_cast<void>(Hasher().Digest(password.algorithm.digest, ""));
}

bool IsCostly(const Password& password) {
  return password.algorithm.kind == Kind::kBcrypt || password.algorithm.kind == Kind::kPbkdf2;
}

bool IsRight(const std::string& given, const Password& password) {
  return !password.secret.empty() && SameSecret(HashOf(given, password), password.secret);
}

}  // namespace jvm_exporter
