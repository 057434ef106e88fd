#include "exporter/config/scalars.h"
#include "exporter/config/sections.h"

namespace jvm_exporter {
namespace {

/// In the order of the enumerators, and spelt as in Prometheus's exporter-toolkit.
constexpr std::array<std::string_view, 5> kClientAuthNames = {"NoClientCert", "RequestClientCert",
                                                              "RequireAnyClientCert", "VerifyClientCertIfGiven",
                                                              "RequireAndVerifyClientCert"};
constexpr std::array<std::string_view, 2> kTlsVersionNames = {"TLS12", "TLS13"};

std::string ParseHash(const std::string& text) {
  constexpr std::string_view kDigits = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  const bool has_shape = text.size() == 60 && text.starts_with("$2") &&
                         std::string_view("aby").find(text[2]) != std::string_view::npos && text[3] == '$' &&
                         text[6] == '$' && text.find_first_not_of(kDigits, 7) == std::string::npos;
  const std::string cost = has_shape ? text.substr(4, 2) : "";
  if (cost < "04" || cost > "31" || cost.find_first_not_of("0123456789") != std::string::npos) {
    throw std::invalid_argument("this is not a bcrypt hash: make one with htpasswd -nBC 10 USER");
  }
  return text;
}

void CheckClientAuth(const Setting& section, const TlsConfig& tls) {
  const bool verifies = VerifiesCertificates(tls.client_auth_type);
  if (verifies && tls.client_ca_file.empty()) {
    section.Fail("there is nothing to verify clients with: add client_ca_file");
  }
  if (!verifies && !tls.client_ca_file.empty()) {
    section.Fail("client_ca_file would check no client: set 'client_auth_type: RequireAndVerifyClientCert'");
  }
}

}  // namespace

Declared<std::string> PemPath() {
  const auto check = [](const Setting& at, const std::string& /*path*/) {
    if (at.Text().find("-----") != std::string::npos) at.Fail("write the file's name here, not its content");
  };
  return ShownUnless(Checked(FilePath(), check), [](const std::string& path) { return path.empty(); });
}

Declared<TlsConfig> TlsKeys() {
  using T = TlsConfig;
  const auto keys = Checked(
      Keys<T>({
          Key<T>("cert_file", &T::cert_file, PemPath(), "The certificate in PEM, followed by any intermediates.",
                 Presence::kRequired),
          Key<T>("key_file", &T::key_file, PemPath(), "Its key in PEM, unencrypted.", Presence::kRequired),
          Key<T>("client_ca_file", &T::client_ca_file, PemPath(),
                 "Who vouches for clients. Required by the two types that verify, and refused with the others."),
          Key<T>("client_auth_type", &T::client_auth_type, Choice<ClientAuth>(kClientAuthNames),
                 "What is asked of a client's certificate."),
          Key<T>("min_version", &T::min_version, Choice<TlsVersion>(kTlsVersionNames), "The oldest TLS to accept."),
      }),
      CheckClientAuth);
  // That is shown where the file has it, under httpServer.
  return ShownUnless(keys, [](const T& tls) { return tls.key_store.has_value(); });
}

Declared<Users> UserKeys() {
  const auto read = [](const Setting& section, Users& users) {
    if (section.kind() == YamlNode::Kind::kNull) section.Fail("there is no user: add 'name: hash', or remove the key");
    for (const Setting& user : section.Entries()) {
      if (user.name().find("$2") != std::string::npos)
        user.Fail("write the user's name first, then a colon and the hash");
      users[user.name()] = {user.As(ParseHash)};
    }
  };
  const auto show = [](const Users& users) {
    YAML::Node map;
    for (const auto& [user, password] : users) {
      if (password.algorithm.kind == PasswordAlgorithm::Kind::kBcrypt) map.force_insert(user, "<secret>");
    }
    return map;
  };
  const Shape hash{.words = "a bcrypt hash", .pattern = R"(\$2[aby]\$[0-9]{2}\$[./0-9A-Za-z]{53})"};
  return {{.kind = Shape::Kind::kMap, .words = "a bcrypt hash for each user", .parts = {hash}}, read, show};
}

}  // namespace jvm_exporter
