#include "exporter/config/restart.h"

namespace jvm_exporter {
namespace {

bool IsWeaker(ClientAuth next, ClientAuth running) {
  return (RequiresCertificate(running) && !RequiresCertificate(next)) ||
         (VerifiesCertificates(running) && !VerifiesCertificates(next));
}

}  // namespace

std::vector<std::string> KeepWhatNeedsARestart(const Config& running, std::span<const std::string> fixed_sources,
                                               Config& next) {
  std::vector<std::string> held_back;
  const auto keep = [&held_back](bool needed, std::string change, auto& into, const auto& from) {
    if (!needed) return;
    into = from;
    held_back.push_back(std::move(change));
  };
  const WebConfig& before = running.web;
  WebConfig& web = next.web;
  keep(web.listen != before.listen, "changing the address", web.listen, before.listen);
  keep(before.tls && !web.tls, "removing TLS", web.tls, before.tls);
  if (before.tls && IsWeaker(web.tls->client_auth_type, before.tls->client_auth_type)) {
    web.tls->client_ca_file = before.tls->client_ca_file;
    web.tls->trust_store = before.tls->trust_store;
    keep(true, "asking less of client certificates", web.tls->client_auth_type, before.tls->client_auth_type);
  }
  keep(!before.basic_auth_users.empty() && web.basic_auth_users.empty(), "removing the passwords", web.basic_auth_users,
       before.basic_auth_users);
  keep(running.state_dir && next.state_dir != running.state_dir, "changing state_dir", next.state_dir,
       running.state_dir);
  for (const std::string& name : fixed_sources) {
    SourceSettings& source = next.sources.at(name);
    keep(source != running.sources.at(name), "switching collectors." + name, source, running.sources.at(name));
  }
  return held_back;
}

}  // namespace jvm_exporter
