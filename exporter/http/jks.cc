// The JKS format, which OpenSSL does not read: big-endian entries, and SHA-1 for both integrity and secrecy.

#include <utf8.h>

#include <cstdint>
#include <stdexcept>

#include "exporter/http/key_store.h"
#include "exporter/http/open_ssl.h"

namespace jvm_exporter {
namespace {

constexpr std::string_view kMagic = "\xfe\xed\xfe\xed";
constexpr std::size_t kSha1Size = 20;

[[noreturn]] void Damaged() { throw std::runtime_error("the JKS store is damaged"); }

class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : rest_(bytes) {}

  std::string_view Take(std::size_t size) {
    if (size > rest_.size()) Damaged();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint32_t Number(std::size_t width = 4) {
    std::uint32_t number = 0;
    for (const char byte : Take(width)) number = number << 8 | static_cast<unsigned char>(byte);
    return number;
  }

  std::string Name() { return std::string(Take(Number(2))); }
  std::string Blob() { return std::string(Take(Number())); }

 private:
  std::string_view rest_;
};

std::string InUtf16(const std::string& password) {
  std::string bytes;
  for (const char16_t unit : utf8::utf8to16(utf8::replace_invalid(password))) {
    bytes.append({static_cast<char>(unit >> 8), static_cast<char>(unit)});
  }
  return bytes;
}

KeyStore Read(const OpenSsl& ssl, std::string_view bytes, const std::string& password) {
  if (bytes.size() < kSha1Size) Damaged();
  const std::string_view body = bytes.substr(0, bytes.size() - kSha1Size);
  if (ssl.Digest("SHA1", InUtf16(password).append("Mighty Aphrodite").append(body)) != bytes.substr(body.size())) {
    throw std::runtime_error(kWrongStorePassword);
  }
  return ParseJks(body);
}

/// The octets are a salt, the key under a stream of digests that starts from the salt, and a digest of the key.
std::string Unseal(const OpenSsl& ssl, std::string_view sealed, const std::string& password) {
  const auto info = Decoded(ssl.d2i_X509_SIG, ssl.X509_SIG_free, sealed);
  if (!info) Damaged();
  const ASN1_OCTET_STRING* octets = nullptr;
  ssl.X509_SIG_get0(info.get(), nullptr, &octets);
  const std::string all = TextOf(*octets);
  if (all.size() < 2 * kSha1Size) Damaged();

  const std::string secret = InUtf16(password);
  std::string pad = all.substr(0, kSha1Size), key = all.substr(kSha1Size, all.size() - (2 * kSha1Size));
  for (std::size_t i = 0; i < key.size(); ++i) {
    if (i % kSha1Size == 0) pad = ssl.Digest("SHA1", std::string(secret).append(pad));
    key[i] = static_cast<char>(key[i] ^ pad[i % kSha1Size]);
  }
  if (!all.ends_with(ssl.Digest("SHA1", secret + key))) throw std::runtime_error(kWrongKeyPassword);
  return key;
}

}  // namespace

const KeyStoreFormat kJks = {Read, Unseal};

bool IsJks(std::string_view bytes) { return bytes.starts_with(kMagic); }

KeyStore ParseJks(std::string_view body) {
  constexpr std::uint32_t kKeyEntry = 1, kTrustedEntry = 2;
  constexpr std::size_t kDateSize = 8;
  Cursor in(body);
  in.Take(kMagic.size());
  const std::uint32_t version = in.Number();
  if (version != 1 && version != 2) Damaged();
  const auto certificate = [&] {
    // Its type, which is always X.509.
    if (version == 2) in.Name();
    return in.Blob();
  };

  KeyStore store;
  for (std::uint32_t entries = in.Number(); entries > 0; --entries) {
    const std::uint32_t tag = in.Number();
    KeyStore::Key key{.alias = in.Name()};
    in.Take(kDateSize);
    if (tag == kTrustedEntry) {
      store.trusted.push_back(certificate());
      continue;
    }
    if (tag != kKeyEntry) Damaged();
    key.sealed = in.Blob();
    for (std::uint32_t links = in.Number(); links > 0; --links) key.chain.push_back(certificate());
    if (!key.chain.empty()) store.keys.push_back(std::move(key));
  }
  return store;
}

}  // namespace jvm_exporter
