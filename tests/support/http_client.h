#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace jvm_exporter::test {

/// A loopback port that is this object's for as long as it lives: no other test is given it, and yet a server may
/// listen on it, as long as that sets SO_REUSEADDR.
class ReservedPort {
 public:
  ReservedPort() : ReservedPort(0) {}
  /// Throws if that one is taken.
  explicit ReservedPort(std::uint16_t wanted);
  ~ReservedPort();
  ReservedPort(const ReservedPort&) = delete;
  ReservedPort& operator=(const ReservedPort&) = delete;

  [[nodiscard]] std::uint16_t number() const { return number_; }
  /// "127.0.0.1:<port>".
  [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(number_); }

  /// Makes the port busy, by listening on it.
  void Occupy() const;
  [[nodiscard]] int socket() const { return socket_; }

 private:
  int socket_;
  std::uint16_t number_ = 0;
};

/// A TCP connection to 127.0.0.1, for tests that speak HTTP badly on purpose.
class Connection {
 public:
  explicit Connection(std::uint16_t port);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  [[nodiscard]] bool connected() const { return connected_; }
  void Send(std::string_view bytes) const;
  /// Reads until the server closes the connection, or is silent for a minute.
  [[nodiscard]] std::string ReadAll() const;

 private:
  int socket_;
  bool connected_ = false;
};

struct HttpReply {
  /// 0 if there was no answer.
  int status = 0;
  /// Names are in lower case.
  std::multimap<std::string, std::string> headers;
  std::string body;

  /// Empty if there is none.
  [[nodiscard]] std::string Header(const std::string& name) const;
};

/// Sends `request` as it is.
HttpReply Exchange(std::uint16_t port, std::string_view request);

/// A GET over HTTP/1.0, so that the body is never chunked. Each of `headers` ends in CRLF.
HttpReply Get(std::uint16_t port, const std::string& target, const std::string& headers = "");

}  // namespace jvm_exporter::test
