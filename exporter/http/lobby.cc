#include "exporter/http/lobby.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "hooks/process/clocks.h"

namespace jvm_exporter {
namespace {

void SetOption(int socket, int level, int name, int value) { setsockopt(socket, level, name, &value, sizeof(value)); }

bool Watch(int epoll, int socket, std::uint32_t events) {
  epoll_event event{.events = events, .data = {.fd = socket}};
  return epoll_ctl(epoll, EPOLL_CTL_ADD, socket, &event) == 0;
}

}  // namespace

Lobby::Lobby(Workers& workers, Alarm& alarm, CpuBudget& budget)
    : workers_(workers), alarm_(alarm), budget_(budget), epoll_(epoll_create1(EPOLL_CLOEXEC)) {
  if (!epoll_ || !Watch(epoll_.get(), alarm.descriptor(), EPOLLIN)) {
    throw std::system_error(errno, std::generic_category(), "cannot start the HTTP server");
  }
  guests_.reserve(kCapacity);
  thread_.emplace("jvmexp-lobby", [this] { Run(); });
}

Lobby::~Lobby() {
  closed_.Open();
  alarm_.RingBy(Clock::now());
  thread_.reset();
}

// Accepted sockets inherit the options.
void Lobby::Prepare(int listener) {
  fcntl(listener, F_SETFL, O_NONBLOCK);
  SetOption(listener, IPPROTO_TCP, TCP_NODELAY, 1);
  // The kernel keeps a connection that has sent nothing, which so takes no descriptor.
  SetOption(listener, IPPROTO_TCP, TCP_DEFER_ACCEPT, kPatience.count());
  // Room for a whole response, so that a client that does not read takes up no worker either.
  SetOption(listener, SOL_SOCKET, SO_SNDBUF, 1 << 20);
}

void Lobby::Enter(Descriptor socket) noexcept {
  const std::optional<ClientOpening> opening = Peek(socket.get());
  if (!opening) return;
  if (opening != ClientOpening::kUnfinished) return workers_.Submit(std::move(socket), *opening);
  const std::scoped_lock lock(mutex_);
  // Edge-triggered, because what has been peeked at stays readable.
  if (!Watch(epoll_.get(), socket.get(), EPOLLIN | EPOLLRDHUP | EPOLLET)) return;
  if (guests_.size() == kCapacity) Remove(guests_.begin());
  guests_.push_back({std::move(socket), Clock::now() + kPatience});
  alarm_.RingBy(guests_.front().deadline);
}

void Lobby::Run() {
  for (std::chrono::nanoseconds charged{}; !closed_.WaitUntil(budget_.opens());) {
    epoll_event event{};
    if (epoll_wait(epoll_.get(), &event, 1, -1) <= 0) continue;
    if (event.data.fd == alarm_.descriptor()) {
      alarm_.Silence();
      Expire();
      workers_.Dispatch();
    } else {
      Revisit(event.data.fd, (event.events & ~EPOLLIN) != 0);
    }
    const std::chrono::nanoseconds used = ThreadCpuTime();
    budget_.Charge(used - std::exchange(charged, used));
  }
}

void Lobby::Revisit(int socket, bool hung_up) {
  const std::scoped_lock lock(mutex_);
  const auto guest = std::ranges::find(guests_, socket, [](const Guest& one) { return one.socket.get(); });
  if (guest == guests_.end()) return;
  const std::optional<ClientOpening> opening = Peek(socket);
  if (opening && opening != ClientOpening::kUnfinished) {
    workers_.Submit(Remove(guest), *opening);
  } else if (!opening || hung_up) {
    Remove(guest);
  }
}

void Lobby::Expire() {
  const std::scoped_lock lock(mutex_);
  while (!guests_.empty() && guests_.front().deadline <= Clock::now()) Remove(guests_.begin());
  if (!guests_.empty()) alarm_.RingBy(guests_.front().deadline);
}

std::optional<ClientOpening> Lobby::Peek(int socket) const {
  std::array<char, kMaxHeadSize> bytes;
  // NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): the socket does not block.
  const ssize_t size = recv(socket, bytes.data(), bytes.size(), MSG_PEEK);
  if (size > 0) return JudgeOpening({bytes.data(), static_cast<std::size_t>(size)}, expects_tls_);
  return size < 0 && errno == EAGAIN ? std::optional(ClientOpening::kUnfinished) : std::nullopt;
}

Descriptor Lobby::Remove(std::vector<Guest>::iterator guest) {
  Descriptor socket = std::move(guest->socket);
  guests_.erase(guest);
  epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, socket.get(), nullptr);
  return socket;
}

}  // namespace jvm_exporter
