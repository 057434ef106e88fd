#include "exporter/config/url.h"

#include <algorithm>
#include <stdexcept>

#include "exporter/config/values.h"

namespace jvm_exporter {
namespace {

constexpr std::uint16_t UsualPort(bool has_tls) { return has_tls ? 443 : 80; }

ListenAddress ParseAuthority(std::string_view text, bool has_tls) try {
  const bool has_port = text.find(':') != text.npos && !text.ends_with(']');
  return ParseListenAddress(std::string(text) + (has_port ? "" : ":" + std::to_string(UsualPort(has_tls))));
} catch (const std::invalid_argument&) {
  return {};
}

}  // namespace

std::string Url::Authority() const {
  const std::string both = ListenAddress{host, port}.ToString();
  return port == UsualPort(has_tls) ? both.substr(0, both.rfind(':')) : both;
}

std::string Url::ToString() const { return (has_tls ? "https://" : "http://") + Authority() + path; }

Url ParseUrl(std::string_view text) {
  const std::string scheme = LowerCase(text.substr(0, text.find("://")));
  if (scheme.size() == text.size() || (scheme != "http" && scheme != "https"))
    throw std::invalid_argument("this is no URL: start it with http:// or https://");
  text.remove_prefix(scheme.size() + 3);
  const std::size_t slash = std::min(text.find('/'), text.size()), at = text.rfind('@');
  const auto is_odd = [](unsigned char c) { return c <= ' ' || c > '~' || c == '?' || c == '#'; };
  if (std::ranges::any_of(text, is_odd) || (at != text.npos && at > slash))
    throw std::invalid_argument("a URL here has no query: percent-encode ?, #, blanks and a password's /");
  const std::size_t start = at != text.npos ? at + 1 : 0;
  const bool has_tls = scheme == "https";
  const ListenAddress address = ParseAuthority(text.substr(start, slash - start), has_tls);
  if (address.host.empty() || address.port == 0 || address.last_port != 0)
    throw std::invalid_argument("the URL's host or port is wrong: write it as in http://gateway:9091");
  std::string path(text.substr(slash));
  path.erase(path.find_last_not_of('/') + 1);
  return {has_tls, std::string(text.substr(0, start > 0 ? at : 0)), address.host, address.port, path};
}

}  // namespace jvm_exporter
