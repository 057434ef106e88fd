#include "exporter/http/client.h"

#include <arpa/inet.h>
#include <civetweb.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "exporter/config/wording.h"
#include "exporter/http/open_ssl.h"
#include "exporter/http/resolve.h"
#include "hooks/source/descriptor.h"

namespace jvm_exporter {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t kLongestHead = 64 << 10;

[[noreturn]] void FailWith(int error) { throw std::runtime_error(std::generic_category().message(error)); }

/// A connection that never blocks.
class Line {
 public:
  Line(const Url& url, const std::function<bool()>& gives_up) : gives_up_(gives_up) {
    const SocketAddresses all = Resolve(url.host, url.port);
    if (!all.first) throw std::runtime_error(all.problem);
    int error = EADDRNOTAVAIL;
    for (const addrinfo* found = all.first.get(); found != nullptr && error != 0; found = found->ai_next)
      error = Connect(*found);
    if (error != 0) FailWith(error);
  }

  void StartTls(const OpenSsl& ssl, SSL_CTX* context, const std::string& host) {
    ssl_ = &ssl;
    session_ = {ssl.SSL_new(context), ssl.SSL_free};
    SSL* session = session_.get();
    if (session == nullptr || ssl.SSL_set_fd(session, socket_.get()) != 1 ||
        ssl.SSL_set1_host(session, host.c_str()) != 1)
      throw std::runtime_error("TLS cannot start: " + ssl.TakeReason());
    if (in_addr unused{}; host.find(':') == host.npos && inet_pton(AF_INET, host.c_str(), &unused) != 1)
      ssl.SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, const_cast<char*>(host.c_str()));
    OverTls([&] { return ssl.SSL_connect(session); });
  }

  void Write(std::string_view bytes) {
    while (!bytes.empty()) {
      const int size = static_cast<int>(std::min<std::size_t>(bytes.size(), 1 << 16));
      bytes.remove_prefix(
          session_ ? OverTls([&] { return ssl_->SSL_write(session_.get(), bytes.data(), size); })
                   : Plainly(POLLOUT, [&] { return send(socket_.get(), bytes.data(), size, MSG_NOSIGNAL); }));
    }
  }

  std::string ReadSome() {
    std::array<char, 4096> piece{};
    return {piece.data(), session_
                              ? OverTls([&] { return ssl_->SSL_read(session_.get(), piece.data(), piece.size()); })
                              : Plainly(POLLIN, [&] { return recv(socket_.get(), piece.data(), piece.size(), 0); })};
  }

 private:
  int Connect(const addrinfo& address) {
    socket_ = Descriptor(socket(address.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (!socket_ || (connect(socket_.get(), address.ai_addr, address.ai_addrlen) != 0 && errno != EINPROGRESS))
      return errno;
    // An address that drops packets must leave time for the next.
    const auto until = address.ai_next != nullptr ? Clock::now() + std::chrono::seconds(1) : Clock::time_point::max();
    if (!Await(POLLOUT, until)) return ETIMEDOUT;
    int error = 0;
    socklen_t size = sizeof(error);
    getsockopt(socket_.get(), SOL_SOCKET, SO_ERROR, &error, &size);
    return error;
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): without a deadline it is always true.
  bool Await(short events, Clock::time_point until = Clock::time_point::max()) const {
    pollfd watched{socket_.get(), events, 0};
    do {
      if (gives_up_()) throw TimedOut();
      if (Clock::now() > until) return false;
    } while (poll(&watched, 1, 50) <= 0);
    return true;
  }

  std::size_t Plainly(short events, const std::function<ssize_t()>& call) const {
    while (true) {
      Await(events);
      const ssize_t size = call();
      if (size > 0) return size;
      if (size == 0 || (errno != EAGAIN && errno != EINTR)) FailWith(size == 0 ? ECONNRESET : errno);
    }
  }

  std::size_t OverTls(const std::function<int()>& call) const {
    while (true) {
      ssl_->ERR_clear_error();
      const int size = call();
      if (size > 0) return size;
      const int error = ssl_->SSL_get_error(session_.get(), size);
      if (error == SSL_ERROR_SSL) throw std::runtime_error("TLS failed: " + ssl_->TakeReason());
      if (error != SSL_ERROR_WANT_READ && error != SSL_ERROR_WANT_WRITE) FailWith(ECONNRESET);
      Await(error == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT);
    }
  }

  const std::function<bool()>& gives_up_;
  Descriptor socket_;
  const OpenSsl* ssl_ = nullptr;
  Owned<SSL> session_{nullptr, nullptr};
};

/// Made for each request, so that renewed files apply.
Owned<SSL_CTX> NewContext(const OpenSsl& ssl, const ClientTls& tls) {
  Owned<SSL_CTX> owned(ssl.SSL_CTX_new(ssl.TLS_client_method()), ssl.SSL_CTX_free);
  SSL_CTX* context = owned.get();
  const auto require = [&](bool succeeded, const std::string& what) {
    if (!succeeded) throw std::runtime_error("cannot use " + what + " (" + ssl.TakeReason() + ")");
  };
  require(context != nullptr && ssl.SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) == 1, "TLS");
  ssl.SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  ssl.X509_VERIFY_PARAM_set_flags(ssl.SSL_CTX_get0_param(context), X509_V_FLAG_PARTIAL_CHAIN);
  require((tls.ca_file ? ssl.SSL_CTX_load_verify_file(context, tls.ca_file->c_str())
                       : ssl.SSL_CTX_set_default_verify_paths(context)) == 1,
          tls.ca_file.value_or("the system's authorities"));
  if (!tls.cert_file || !tls.key_file) return owned;
  // For an encrypted key, OpenSSL would prompt on the application's terminal and wait.
  ssl.SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
  require(ssl.SSL_CTX_use_certificate_chain_file(context, tls.cert_file->c_str()) == 1, *tls.cert_file);
  require(ssl.SSL_CTX_use_PrivateKey_file(context, tls.key_file->c_str(), SSL_FILETYPE_PEM) == 1, *tls.key_file);
  return owned;
}

ReplyHead ReadHead(Line& line) {
  for (std::string reply; reply.size() < kLongestHead;) {
    if (const auto head = ParseReplyHead(reply += line.ReadSome(), std::chrono::system_clock::now())) return *head;
  }
  throw std::runtime_error("the head of its answer is over 64 KiB");
}

std::string HeadOf(const HttpClient::Upload& upload, const std::map<std::string, std::string>& headers) {
  std::string head = std::string(upload.method) + " " + upload.url.path +
                     " HTTP/1.1\r\nHost: " + upload.url.Authority() +
                     "\r\nConnection: close\r\nContent-Type: " + std::string(upload.content_type) +
                     "\r\nContent-Length: " + std::to_string(upload.body.size()) + "\r\n";
  std::map<std::string, std::string> usual = {{"user-agent", "User-Agent: jvm_exporter/" JVM_EXPORTER_VERSION "\r\n"},
                                              {"authorization", BasicAuthorization(upload.url.credentials)}};
  for (const auto& [name, value] : headers) {
    head.append(name).append(": ").append(value).append("\r\n");
    usual.erase(LowerCase(name));
  }
  for (const auto& [name, line] : usual) head += line;
  return head + "\r\n";
}

}  // namespace

HttpClient::HttpClient() = default;
HttpClient::~HttpClient() = default;

ReplyHead HttpClient::Send(const Upload& upload, const std::map<std::string, std::string>& headers,
                           const ClientTls& tls, const std::function<bool()>& gives_up) {
  if (upload.url.has_tls && !ssl_) ssl_ = std::make_unique<OpenSsl>();
  const Owned<SSL_CTX> context = upload.url.has_tls ? NewContext(*ssl_, tls) : Owned<SSL_CTX>(nullptr, nullptr);
  Line line(upload.url, gives_up);
  if (context) line.StartTls(*ssl_, context.get(), upload.url.host);
  try {
    line.Write(HeadOf(upload, headers) + upload.body);
  } catch (const TimedOut&) {
    throw;
  } catch (const std::runtime_error&) {
    // A receiver may refuse, and close, before it has read a large body.
    if (const ReplyHead early = ReadHead(line); early.status >= 300) return early;
    throw;
  }
  return ReadHead(line);
}

std::string Base64(std::string_view bytes) {
  std::string encoded(bytes.size() * 2 + 5, '\0');
  mg_base64_encode(BytesOf(bytes), static_cast<int>(bytes.size()), encoded.data());
  return encoded.substr(0, encoded.find('\0'));
}

std::string BasicAuthorization(const std::string& credentials) {
  if (credentials.empty()) return "";
  std::string plain(credentials.size() + 1, '\0');
  plain.resize(mg_url_decode(credentials.data(), static_cast<int>(credentials.size()), plain.data(),
                             static_cast<int>(plain.size()), 0));
  return "Authorization: Basic " + Base64(plain.find(':') != plain.npos ? plain : plain + ":") + "\r\n";
}

}  // namespace jvm_exporter
