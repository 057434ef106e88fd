#include <charconv>
#include <climits>

#include "exporter/config/http_server_sections.h"
#include "exporter/config/scalars.h"
#include "exporter/config/secrets.h"

namespace jvm_exporter {
namespace {

using Basic = HttpServer::Basic;
using Kind = PasswordAlgorithm::Kind;

constexpr auto kAlgorithmNames = [] {
  std::array<std::string_view, kJavaPasswordAlgorithms.size()> names;
  std::ranges::transform(kJavaPasswordAlgorithms, names.begin(), &PasswordAlgorithm::name);
  return names;
}();

Declared<Basic> BasicKeys() {
  using T = Basic;
  return Discreet(Keys<T>({
      Key<T>("username", &T::username, AnyText(), "The one user, or `${VARIABLE}`.", Presence::kRequired),
      Key<T>("algorithm", &T::algorithm, Choice<std::size_t>(kAlgorithmNames), "How the password is written here."),
      Key<T>("password", &T::password, Optional(Secret()), "For `plaintext`: the password, or `${VARIABLE}`."),
      Key<T>("passwordHash", &T::password_hash, Optional(Secret()), "For the others: hexadecimal, with colons or not."),
      Key<T>("salt", &T::salt, Optional(Secret()), "Required with a hash. SHA hashes `salt:password`."),
      Key<T>("iterations", &T::iterations, Optional(Count(1, INT_MAX)),
             "Of PBKDF2; by default 1300000 with SHA1, 600000 with SHA256 and 210000 with SHA512."),
      Key<T>("keyLength", &T::key_length, Optional(Count(1, INT_MAX)),
             "Of PBKDF2's hash, in bits or in bytes; by default 128."),
  }));
}

Declared<std::optional<Basic>> RefusedPlugin() {
  return {{.words = "nothing"},
          [](const Setting& at, std::optional<Basic>& /*basic*/) {
            at.Fail(
                "a Java class cannot check requests here, as they are answered outside the JVM: use 'basic', or "
                "ssl.mutualTLS");
          },
          [](const std::optional<Basic>& /*basic*/) { return YAML::Node(); }};
}

std::string FromHex(std::string text) {
  std::erase(text, ':');
  std::string bytes;
  for (std::size_t i = 0; i + 2 <= text.size(); i += 2) {
    unsigned char byte = 0;
    const char* end = text.data() + i + 2;
    if (std::from_chars(text.data() + i, end, byte, 16).ptr == end) bytes.push_back(static_cast<char>(byte));
  }
  if (bytes.empty() || bytes.size() * 2 != text.size()) {
    throw std::invalid_argument("this is not hexadecimal: write two digits for each byte");
  }
  return bytes;
}

Password PasswordOf(const Setting& at, const Basic& basic) {
  const PasswordAlgorithm& algorithm = kJavaPasswordAlgorithms.at(basic.algorithm);
  const auto needed = [&](const std::string& key, const HttpServer::Text& value) {
    if (!value) at.Fail("the algorithm " + std::string(algorithm.name) + " needs the key '" + key + "': add it");
    if (Trimmed(*value).empty()) at.At(key).Fail("the value is blank: write one");
    return *value;
  };
  if (algorithm.kind == Kind::kPlain) {
    const std::string password = needed("password", basic.password);
    return {at.At("password").Try([&] { return ResolveVariable(password); }), algorithm};
  }
  needed("passwordHash", basic.password_hash);
  const Setting hash = at.At("passwordHash");
  Password password{hash.As(FromHex), algorithm, needed("salt", basic.salt),
                    static_cast<int>(basic.iterations.value_or(algorithm.usual_iterations))};
  const std::int64_t size = std::ssize(password.secret), key_length = basic.key_length.value_or(128);
  const std::string has = "it has " + std::to_string(size) + " bytes, but ";
  if (algorithm.kind == Kind::kDigest && password.secret.size() != algorithm.digest_size) {
    hash.Fail(has + std::string(algorithm.name) + " gives " + std::to_string(algorithm.digest_size) + ": make it anew");
  }
  if (algorithm.kind == Kind::kPbkdf2 && key_length != size && key_length != size * CHAR_BIT) {
    hash.Fail(has + "keyLength is " + std::to_string(key_length) + ": set that to " + std::to_string(size * CHAR_BIT));
  }
  return password;
}

}  // namespace

Declared<std::optional<Basic>> AuthenticationKeys() {
  using T = std::optional<Basic>;
  return ShownUnless(
      Keys<T>({
          Key<T>("basic", std::identity(), Optional(BasicKeys()), "One user and password.", Presence::kRequired),
          Key<T>("plugin", std::identity(), RefusedPlugin(), "Refused, and then nothing is served."),
      }),
      std::logical_not());
}

Users UsersOf(const Setting& at, const Basic& basic) {
  return {{at.At("username").Try([&] { return ResolveVariable(basic.username); }), PasswordOf(at, basic)}};
}

}  // namespace jvm_exporter
