#include "exporter/http/fetch.h"

#include <civetweb.h>

#include <array>
#include <chrono>
#include <memory>
#include <regex>
#include <stdexcept>

#include "exporter/http/client.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kLargestBody = std::size_t{256} << 20;
constexpr std::size_t kLongestUrl = 2'000;

/// `route` may have a query, and `over_tls` ends the command that fetches it with curl.
std::string Fetch(const std::string& url, const std::string& route, const char* over_tls,
                  std::chrono::milliseconds patience) {
  static const std::regex form(
      R"((?:(https?)://)?(?:(.*)@)?(\[([0-9a-f:.]+)\]|[\w.-]+)(?::(\d{1,5}))?(/[!-~]*?)??(?:/|/metrics|/events)?(\?[!-~]*)?)",
      std::regex::icase);
  std::smatch parts;
  if (url.size() > kLongestUrl || !std::regex_match(url, parts, form))
    throw std::runtime_error("that is no URL, pid or folder; write one as in http://localhost:9404");
  const std::string host = parts[4].matched ? parts[4] : parts[3];
  const int port = parts[5].matched ? std::stoi(parts[5]) : 80;
  const std::string address = parts.str(3) + ":" + std::to_string(port),
                    path = parts.str(6) + route + (route.find('?') == route.npos ? parts.str(7) : "");
  if (parts[1].length() == 5) {
    throw std::runtime_error("for TLS, fetch it with your certificates: curl https://" + address +
                             route.substr(0, route.find('?')) + over_tls);
  }
  mg_init_library(0);
  std::array<char, 256> error{};
  const auto fail = [&](const std::string& problem) { throw std::runtime_error(address + ": " + problem); };
  const std::unique_ptr<mg_connection, void (*)(mg_connection*)> connection(
      mg_connect_client(host.c_str(), port, 0, error.data(), error.size()), mg_close_connection);
  if (!connection) fail(error.data());
  const std::string request =
      "GET " + path + " HTTP/1.0\r\nHost: " + address + "\r\n" + BasicAuthorization(parts[2]) + "\r\n";
  mg_write(connection.get(), request.data(), request.size());
  if (mg_get_response(connection.get(), error.data(), error.size(), static_cast<int>(patience.count())) < 0)
    fail(error.data());
  const int status = mg_get_response_info(connection.get())->status_code;
  if (status == 401) fail("it wants a user and a password, as in http://user:password@" + address);
  if (status == 404 && route != "/events") fail("its file needs rules, and 'explain_rules: true'");
  if (status != 200) fail("it answers " + path + " with status " + std::to_string(status));
  std::string body;
  std::array<char, 1 << 14> piece{};
  for (int size = 0; (size = mg_read(connection.get(), piece.data(), piece.size())) > 0;) {
    if (body.append(piece.data(), size).size() > kLargestBody) fail("its answer is over 256 MiB");
  }
  return body;
}

}  // namespace

std::string FetchEvents(const std::string& url) {
  return Fetch(url, "/events", " | jvm_exporter report -", std::chrono::seconds(10));
}

std::string FetchExplanation(const std::string& url, const std::string& filter) {
  std::string encoded(3 * filter.size() + 1, '\0');
  encoded.resize(mg_url_encode(filter.c_str(), encoded.data(), encoded.size()));
  return Fetch(url, "/debug/rules?filter=" + encoded, "", std::chrono::seconds(35));
}

}  // namespace jvm_exporter
