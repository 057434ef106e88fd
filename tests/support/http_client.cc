#include "tests/support/http_client.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <system_error>

namespace jvm_exporter::test {
namespace {

int NewSocket() { return socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0); }

sockaddr_in Loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

}  // namespace

ReservedPort::ReservedPort(std::uint16_t wanted) : socket_(NewSocket()) {
  sockaddr_in address = Loopback(wanted);
  socklen_t size = sizeof(address);
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_, generic, size) != 0 || getsockname(socket_, generic, &size) != 0) {
    const int error = errno;
    close(socket_);
    throw std::system_error(error, std::generic_category(), "bind");
  }
  // Set after the bind, which therefore chose a port that nobody else has.
  const int on = 1;
  setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  number_ = ntohs(address.sin_port);
}

ReservedPort::~ReservedPort() { close(socket_); }

void ReservedPort::Occupy() const { listen(socket_, 1); }

Connection::Connection(std::uint16_t port) : socket_(NewSocket()) {
  const timeval patience{.tv_sec = 60};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
  const sockaddr_in address = Loopback(port);
  connected_ = connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
}

Connection::~Connection() { close(socket_); }

void Connection::Send(std::string_view bytes) const { send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

std::string Connection::ReadAll() const {
  std::string all;
  std::array<char, 65536> buffer{};
  for (ssize_t size = 0; (size = read(socket_, buffer.data(), buffer.size())) > 0;) {
    all.append(buffer.data(), static_cast<std::size_t>(size));
  }
  return all;
}

std::string HttpReply::Header(const std::string& name) const {
  const auto header = headers.find(name);
  return header != headers.end() ? header->second : "";
}

HttpReply Exchange(std::uint16_t port, std::string_view request) {
  const Connection connection(port);
  if (!connection.connected()) return {};
  connection.Send(request);
  const std::string raw = connection.ReadAll();
  const std::size_t head_end = raw.find("\r\n\r\n");
  if (head_end == std::string::npos) return {};

  HttpReply reply{.status = std::stoi(raw.substr(raw.find(' '), 5)), .body = raw.substr(head_end + 4)};
  std::istringstream head(raw.substr(0, head_end + 2));
  for (std::string line; std::getline(head, line);) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos) continue;
    std::string name = line.substr(0, colon);
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    reply.headers.emplace(name, line.substr(colon + 2, line.size() - colon - 3));
  }
  return reply;
}

HttpReply Get(std::uint16_t port, const std::string& target, const std::string& headers) {
  return Exchange(port, "GET " + target + " HTTP/1.0\r\nHost: localhost\r\n" + headers + "\r\n");
}

}  // namespace jvm_exporter::test
