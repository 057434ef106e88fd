#include "exporter/http/exchange.h"

#include <civetweb.h>

#include <exception>
#include <span>
#include <string>

#include "exporter/http/tokens.h"
#include "hooks/process/addresses.h"

namespace jvm_exporter {
namespace {

/// A header that is given several times is one list.
std::string Header(const mg_request_info& request, std::string_view lower_case_name) {
  std::string value;
  for (const mg_header& header : std::span(request.http_headers, static_cast<std::size_t>(request.num_headers))) {
    if (IsToken(header.name, lower_case_name)) value.append(value.empty() ? "" : ",").append(header.value);
  }
  return value;
}

Response Answer(const mg_request_info& request, Routes& routes) {
  try {
    return routes.Answer({.method = request.request_method,
                          .path = request.local_uri,
                          .query = request.query_string != nullptr ? request.query_string : "",
                          .accept = Header(request, "accept"),
                          .accept_encoding = Header(request, "accept-encoding"),
                          .authorization = Header(request, "authorization"),
                          .over_tls = request.is_ssl != 0,
                          .has_client_certificate = request.client_cert != nullptr,
                          .host = Header(request, "host"),
                          .is_from_loopback = IsLoopback(request.remote_addr),
                          .is_from_a_script = !Header(request, "x-requested-with").empty()});
  } catch (const std::exception& error) {
    return {.status = 500, .body = std::string(error.what()) + "\n"};
  }
}

/// Up to this size a body is copied behind its head, which saves a write and a packet.
constexpr std::size_t kSmallBody = 256 << 10;

void Send(mg_connection* connection, const Response& response, bool with_body) {
  std::string message = "HTTP/1.1 " + std::to_string(response.status) + " ";
  message.append(mg_get_response_code_text(connection, response.status))
      .append("\r\nContent-Type: ")
      .append(response.content_type)
      .append("\r\nContent-Length: ")
      .append(std::to_string(response.body.size()))
      .append("\r\nConnection: close\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n")
      .append(response.headers)
      .append("\r\n");
  const std::string_view body = with_body ? std::string_view(response.body) : "";
  if (body.size() <= kSmallBody) message += body;
  const bool sent = mg_write(connection, message.data(), message.size()) > 0;
  if (sent && body.size() > kSmallBody) mg_write(connection, body.data(), body.size());
}

}  // namespace

int AnswerRequest(mg_connection* connection, Routes& routes) noexcept try {
  // Without this civetweb would go on to read the request's body, for as long as the client cared to trickle it.
  mg_disable_connection_keep_alive(connection);
  const mg_request_info& request = *mg_get_request_info(connection);
  const Response response = Answer(request, routes);
  Send(connection, response, std::string_view(request.request_method) != "HEAD");
  return response.status;
} catch (const std::bad_alloc&) {
  return 500;
}

void AnswerMalformed(mg_connection* connection, int status) noexcept try {
  Send(connection, {.status = status, .body = "Expected an HTTP/1.0 or HTTP/1.1 request with a head under 16 KiB.\n"},
       true);
} catch (const std::bad_alloc&) {
  return;
}

}  // namespace jvm_exporter
