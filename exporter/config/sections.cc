#include "exporter/config/sections.h"

#include <algorithm>
#include <chrono>

#include "exporter/config/values.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxThresholds = 256;
constexpr std::size_t kMaxPatterns = 256;
constexpr std::size_t kMaxName = 128;
constexpr std::array kKindNames = {KindName(ThresholdKind::kUsage), KindName(ThresholdKind::kCollectionUsage)};

std::string ParseName(const std::string& text) {
  if (text.size() > kMaxName) throw std::invalid_argument("the name is longer than 128 bytes: shorten it");
  return text;
}

std::string ParsePool(const std::string& text) {
  // The role, written in any case, covers the pool "Metaspace" too.
  const std::string lower = LowerCase(text);
  return std::ranges::count(kThresholdRoles, lower, &RoleName::name) != 0 ? lower : ParseName(text);
}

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

std::filesystem::path ReadPemPath(const Setting& setting) {
  if (setting.Text().find("-----") != std::string::npos) setting.Fail("write the file's name here, not its content");
  return setting.Path();
}

OptionValue ReadOption(const Setting& setting, const OptionSpec& option) {
  if (std::holds_alternative<std::int64_t>(option.fallback)) {
    return setting.As([&](const std::string& text) { return ParseCount(text, option.least, option.most); });
  }
  if (std::holds_alternative<std::chrono::seconds>(option.fallback)) {
    const auto duration =
        setting.As([&](const std::string& text) { return ParseDuration(text, option.least * 1s, option.most * 1s); });
    if (duration % 1s != 0s) setting.Fail("write a whole number of seconds");
    return std::chrono::duration_cast<std::chrono::seconds>(duration);
  }
  std::vector<std::string> items;
  for (const Setting& item : setting.Items(option.most)) {
    if (option.check_item != nullptr) item.As(option.check_item);
    items.push_back(item.Text());
  }
  if (std::ssize(items) < option.least) setting.Fail("the list is too short: give " + std::to_string(option.least));
  return items;
}

void ReadSource(const Setting& setting, const SourceSpec& source, SourceSettings& settings) {
  const auto read_switch = [&](const Setting& value) { settings.enabled = value.As(ParseSwitch); };
  if (setting.kind() != YamlNode::Kind::kMap) return read_switch(setting);
  settings.enabled = true;
  std::vector<Setting::Key> keys = {{"enabled", read_switch}};
  for (const OptionSpec& option : source.options) {
    keys.push_back(
        {option.key, [&](const Setting& value) { settings.options[value.name()] = ReadOption(value, option); }});
  }
  setting.ReadKeys(keys);
}

}  // namespace

std::vector<ThresholdSpec> ReadThresholds(const Setting& section) {
  if (section.kind() == YamlNode::Kind::kScalar) section.Fail("write a list of thresholds here, or [] for none");
  std::vector<ThresholdSpec> thresholds;
  std::map<std::string, int> lines;
  for (const Setting& item : section.Items(kMaxThresholds)) {
    ThresholdSpec& spec = thresholds.emplace_back();
    const auto read_name = [&](const Setting& value) {
      spec.name = value.As(ParseName);
      if (const auto [first, is_new] = lines.emplace(spec.name, value.line()); !is_new) {
        value.Fail(Quoted(spec.name) + " is already used on line " + std::to_string(first->second) + ": rename one");
      }
    };
    const auto parse_kind = [](const std::string& text) { return ParseChoice<ThresholdKind>(text, kKindNames); };
    item.ReadKeys({
        {"name", read_name, true},
        {"pool", [&](const Setting& value) { spec.pool = value.As(ParsePool); }, true},
        {"kind", [&](const Setting& value) { spec.kind = value.As(parse_kind); }},
        {"above", [&](const Setting& value) { spec.above = value.As(ParseLimit); }, true},
    });
  }
  return thresholds;
}

TlsConfig ReadTls(const Setting& section) {
  TlsConfig tls;
  const auto parse_auth = [](const std::string& text) { return ParseChoice<ClientAuth>(text, kClientAuthNames); };
  const auto parse_version = [](const std::string& text) { return ParseChoice<TlsVersion>(text, kTlsVersionNames); };
  section.ReadKeys({
      {"cert_file", [&](const Setting& value) { tls.cert_file = ReadPemPath(value); }, true},
      {"key_file", [&](const Setting& value) { tls.key_file = ReadPemPath(value); }, true},
      {"client_ca_file", [&](const Setting& value) { tls.client_ca_file = ReadPemPath(value); }},
      {"client_auth_type", [&](const Setting& value) { tls.client_auth_type = value.As(parse_auth); }},
      {"min_version", [&](const Setting& value) { tls.min_version = value.As(parse_version); }},
  });
  const bool verifies = tls.client_auth_type == ClientAuth::kVerifyClientCertIfGiven ||
                        tls.client_auth_type == ClientAuth::kRequireAndVerifyClientCert;
  if (verifies && tls.client_ca_file.empty())
    section.Fail("there is nothing to verify clients with: add client_ca_file");
  if (!verifies && !tls.client_ca_file.empty()) {
    section.Fail("client_ca_file would check no client: set 'client_auth_type: RequireAndVerifyClientCert'");
  }
  return tls;
}

std::map<std::string, std::string> ReadUsers(const Setting& section) {
  if (section.kind() == YamlNode::Kind::kNull) section.Fail("there is no user: add 'name: hash', or remove the key");
  std::map<std::string, std::string> users;
  for (const Setting& user : section.Entries()) {
    if (user.name().find("$2") != std::string::npos)
      user.Fail("write the user's name first, then a colon and the hash");
    users[user.name()] = user.As(ParseHash);
  }
  return users;
}

HostConfig ReadHost(const Setting& section) {
  HostConfig host;
  const auto into = [](std::vector<std::string>& patterns, auto read) {
    return [&patterns, read](const Setting& list) {
      for (const Setting& item : list.Items(kMaxPatterns)) patterns.push_back((item.*read)());
    };
  };
  const auto parse_interval = [](const std::string& text) { return ParseDuration(text, 10ms, 1min); };
  section.ReadKeys({
      {"include_apps", into(host.include_apps, &Setting::Text)},
      {"exclude_apps", into(host.exclude_apps, &Setting::Text)},
      {"include_users", into(host.include_users, &Setting::Text)},
      {"exclude_users", into(host.exclude_users, &Setting::Text)},
      {"verbose_gc_logs", into(host.verbose_gc_logs, &Setting::Path)},
      {"poll_interval", [&](const Setting& value) { host.poll_interval = value.As(parse_interval); }},
  });
  return host;
}

void ReadCollectors(const Setting& section, std::span<const SourceSpec> sources, AllSourceSettings& all) {
  std::vector<Setting::Key> keys;
  for (const SourceSpec& source : sources) {
    keys.push_back({source.name, [&](const Setting& value) { ReadSource(value, source, all[value.name()]); }});
  }
  section.ReadKeys(keys);
}

}  // namespace jvm_exporter
