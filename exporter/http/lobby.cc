#include "exporter/http/lobby.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <thread>

#include "exporter/http/civetweb_extension.h"

namespace jvm_exporter {
namespace {

/// Keeps an error that lasts, such as the process being out of descriptors, from becoming a busy loop.
void BackOff() { std::this_thread::sleep_for(std::chrono::milliseconds(100)); }

void SetOption(int socket, int level, int name, int value) { setsockopt(socket, level, name, &value, sizeof(value)); }

/// Accepted sockets inherit these.
void Prepare(int listener) {
  fcntl(listener, F_SETFL, O_NONBLOCK);
  SetOption(listener, IPPROTO_TCP, TCP_NODELAY, 1);
  // The kernel keeps a connection that has sent nothing, which so takes no descriptor.
  SetOption(listener, IPPROTO_TCP, TCP_DEFER_ACCEPT, Lobby::kPatience.count());
  // Room for a whole response, so that a client that does not read takes up no worker either.
  SetOption(listener, SOL_SOCKET, SO_SNDBUF, 1 << 20);
}

bool Watch(int epoll, int socket, std::uint32_t events) {
  epoll_event event{.events = events, .data = {.fd = socket}};
  return epoll_ctl(epoll, EPOLL_CTL_ADD, socket, &event) == 0;
}

}  // namespace

Lobby::Lobby(bool expects_tls) : expects_tls_(expects_tls), epoll_(epoll_create1(EPOLL_CLOEXEC)) {
  if (!epoll_) throw std::system_error(errno, std::generic_category(), "cannot start the HTTP server");
  guests_.reserve(kCapacity);
}

Lobby::~Lobby() {
  for (const Guest& guest : guests_) close(guest.socket);
}

void Lobby::Run(int listener, const Admit& admit) noexcept {
  Prepare(listener);
  while (!stopping_ && !Watch(epoll_.get(), listener, EPOLLIN)) BackOff();
  while (!stopping_) {
    constexpr int kDeadlineCheckMilliseconds = 500;
    epoll_event event{};
    const int ready = epoll_wait(epoll_.get(), &event, 1, guests_.empty() ? -1 : kDeadlineCheckMilliseconds);
    if (ready < 0 && errno != EINTR) BackOff();
    if (ready > 0 && event.data.fd == listener) {
      Accept(listener, admit);
    } else if (ready > 0) {
      Revisit(event.data.fd, (event.events & ~EPOLLIN) != 0, admit);
    }
    while (!guests_.empty() && guests_.front().deadline < Clock::now()) close(Remove(guests_.begin()));
  }
}

void Lobby::Stop(int listener) noexcept {
  stopping_ = true;
  shutdown(listener, SHUT_RDWR);
}

void Lobby::Accept(int listener, const Admit& admit) {
  const int socket = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
  if (socket < 0) {
    if (errno != EAGAIN && errno != ECONNABORTED && !stopping_) BackOff();
    return;
  }
  const Progress progress = Peek(socket);
  if (progress >= Progress::kRequest) return admit(socket, progress == Progress::kTlsHello);
  // Edge-triggered, because what has been peeked at stays readable.
  if (progress == Progress::kGone || !Watch(epoll_.get(), socket, EPOLLIN | EPOLLRDHUP | EPOLLET)) {
    close(socket);
    return;
  }
  if (guests_.size() == kCapacity) close(Remove(guests_.begin()));
  guests_.push_back({socket, Clock::now() + kPatience});
}

void Lobby::Revisit(int socket, bool hung_up, const Admit& admit) {
  const auto guest = std::ranges::find(guests_, socket, &Guest::socket);
  if (guest == guests_.end()) return;
  const Progress progress = Peek(socket);
  if (progress >= Progress::kRequest) {
    admit(Remove(guest), progress == Progress::kTlsHello);
  } else if (progress == Progress::kGone || hung_up) {
    close(Remove(guest));
  }
}

Lobby::Progress Lobby::Peek(int socket) const {
  std::array<unsigned char, kMaxHeadSize> bytes;
  const ssize_t size = recv(socket, bytes.data(), bytes.size(), MSG_PEEK);
  if (size <= 0) return size < 0 && errno == EAGAIN ? Progress::kWaiting : Progress::kGone;
  const bool full = size == std::ssize(bytes);

  // A TLS record starts with its type, two bytes of version and two of length.
  constexpr unsigned char kHandshakeRecord = 22;
  constexpr ssize_t kRecordHeaderSize = 5;
  if (expects_tls_ && bytes[0] == kHandshakeRecord) {
    const bool whole = size >= kRecordHeaderSize && size >= kRecordHeaderSize + (bytes[3] << 8 | bytes[4]);
    return whole || full ? Progress::kTlsHello : Progress::kWaiting;
  }
  const bool whole = mg_is_whole_request_head(reinterpret_cast<const char*>(bytes.data()), static_cast<int>(size)) != 0;
  return whole || full ? Progress::kRequest : Progress::kWaiting;
}

int Lobby::Remove(std::vector<Guest>::iterator guest) {
  const int socket = guest->socket;
  guests_.erase(guest);
  epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, socket, nullptr);
  return socket;
}

}  // namespace jvm_exporter
