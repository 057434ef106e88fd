#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace jvm_exporter {

/// One of the ways in which a file may hold a password.
struct PasswordAlgorithm {
  enum class Kind : std::uint8_t {
    kBcrypt,
    kPlain,
    /// Of the salt, a colon and the password.
    kDigest,
    kPbkdf2,
  };

  std::string_view name = "bcrypt";
  Kind kind = Kind::kBcrypt;
  /// As OpenSSL calls it; null if that is not needed.
  const char* digest = nullptr;
  std::size_t digest_size = 0;
  int usual_iterations = 0;

  bool operator==(const PasswordAlgorithm& other) const { return name == other.name; }
};

/// With jmx_exporter's names and numbers. The first is its default.
inline constexpr auto kJavaPasswordAlgorithms = std::to_array<PasswordAlgorithm>({
    {"plaintext", PasswordAlgorithm::Kind::kPlain},
    {"SHA-1", PasswordAlgorithm::Kind::kDigest, "SHA1", 20},
    {"SHA-256", PasswordAlgorithm::Kind::kDigest, "SHA256", 32},
    {"SHA-512", PasswordAlgorithm::Kind::kDigest, "SHA512", 64},
    {"PBKDF2WithHmacSHA1", PasswordAlgorithm::Kind::kPbkdf2, "SHA1", 20, 1'300'000},
    {"PBKDF2WithHmacSHA256", PasswordAlgorithm::Kind::kPbkdf2, "SHA256", 32, 600'000},
    {"PBKDF2WithHmacSHA512", PasswordAlgorithm::Kind::kPbkdf2, "SHA512", 64, 210'000},
});

/// What a user's password is checked against.
struct Password {
  /// bcrypt's text, the password itself, or the bytes of a hash. Never empty.
  std::string secret;
  PasswordAlgorithm algorithm{};
  std::string salt{};
  int iterations = 0;

  bool operator==(const Password&) const = default;
};

}  // namespace jvm_exporter
