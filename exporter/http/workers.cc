#include "exporter/http/workers.h"

#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "hooks/process/clocks.h"

namespace jvm_exporter {
namespace {

constexpr std::chrono::seconds kLongestIdle(20);
/// Those that wait for the budget are served several at a go: each after a sleep of its own costs twice the CPU.
constexpr std::chrono::milliseconds kBatch(30);
/// After a thread could not be started.
constexpr std::chrono::milliseconds kRetry(100);

}  // namespace

Workers::Workers(Serve serve, Alarm& alarm, CpuBudget& probe_budget)
    : serve_(std::move(serve)), alarm_(alarm), probe_budget_(probe_budget) {
  const std::scoped_lock lock(mutex_);
  seats_[0].thread.emplace("jvmexp-http", [this] { Work(seats_[0]); });
}

Workers::~Workers() { Close(); }

void Workers::Close() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    for (Seat& seat : seats_) {
      if (seat.awaited >= 0) shutdown(seat.awaited, SHUT_RDWR);
      seat.called.notify_one();
    }
    room_.notify_all();
  }
  for (Seat& seat : seats_) seat.thread.reset();
}

void Workers::AllowMany() {
  const std::scoped_lock lock(mutex_);
  most_busy_ = kMany;
}

void Workers::Submit(Descriptor socket, ClientOpening opening) noexcept try {
  const std::scoped_lock lock(mutex_);
  (opening == ClientOpening::kProbe ? probes_ : requests_).push_back({std::move(socket), opening});
  Assign();
} catch (const std::bad_alloc&) {
  return;
}

void Workers::Dispatch() noexcept {
  const std::scoped_lock lock(mutex_);
  Assign();
}

// The descriptors are the application's, so those that wait may have a sixteenth of them. The rest wait in the kernel.
bool Workers::HasRoom() const {
  const std::size_t waiting = probes_.size() + requests_.size();
  rlimit descriptors{};
  return waiting == 0 ||
         (waiting < kMostWaiting && getrlimit(RLIMIT_NOFILE, &descriptors) == 0 && waiting < descriptors.rlim_cur / 16);
}

void Workers::AwaitRoom() {
  std::unique_lock lock(mutex_);
  room_.wait(lock, [this] { return closed_ || HasRoom(); });
}

void Workers::Assign() noexcept {
  if (closed_) return;
  for (Seat& seat : seats_) {
    if (std::exchange(seat.retired, false)) seat.thread.reset();
  }
  while (!probes_.empty() && HandOver(probes_, most_busy_ + 1)) {
  }
  if (requests_.empty()) {
    won_ = 0;
    return;
  }
  if (const Clock::time_point opens = budget_.opens(); Clock::now() < opens) return alarm_.RingBy(opens + kBatch);
  while (!requests_.empty() && HandOver(requests_, most_busy_)) {
  }
  if (!requests_.empty()) CutOffSlowClients();
}

bool Workers::HandOver(std::deque<Ticket>& queue, std::size_t most_busy) noexcept {
  if (std::cmp_greater_equal(std::ranges::count(seats_, true, &Seat::busy), most_busy)) return false;
  // The first that has a thread, so that the others fall idle.
  auto* seat = std::ranges::min_element(seats_, {}, [](const Seat& one) { return std::pair(one.busy, !one.thread); });
  try {
    if (!seat->thread) seat->thread.emplace("jvmexp-http", [this, seat] { Work(*seat); });
  } catch (const std::exception&) {
    alarm_.RingBy(Clock::now() + kRetry);
    return false;
  }
  // Those who came just after a slow client are likely to be slow too, so its seat goes to the newest.
  if (&queue == &requests_ && won_ > 0) {
    --won_;
    seat->ticket = std::move(queue.back());
    queue.pop_back();
  } else {
    seat->ticket = std::move(queue.front());
    queue.pop_front();
  }
  seat->busy = true;
  seat->awaited = seat->ticket->opening == ClientOpening::kTlsHello ? seat->ticket->socket.get() : -1;
  seat->since = Clock::now();
  seat->called.notify_one();
  room_.notify_one();
  return true;
}

void Workers::CutOffSlowClients() noexcept {
  while (won_ < requests_.size()) {
    auto* slowest =
        std::ranges::min_element(seats_, {}, [](const Seat& seat) { return std::pair(seat.awaited < 0, seat.since); });
    if (slowest->awaited < 0) return;
    if (Clock::now() < slowest->since + kPatience) return alarm_.RingBy(slowest->since + kPatience);
    shutdown(std::exchange(slowest->awaited, -1), SHUT_RDWR);
    ++won_;
  }
}

void Workers::Engage() noexcept {
  const std::scoped_lock lock(mutex_);
  for (Seat& seat : seats_) {
    if (pthread_equal(seat.id, pthread_self()) != 0) seat.awaited = -1;
  }
}

void Workers::Work(Seat& seat) {
  std::unique_lock lock(mutex_);
  seat.id = pthread_self();
  const auto called = [&] { return closed_ || seat.ticket; };
  for (std::chrono::nanoseconds charged{};;) {
    if (&seat == seats_.data()) seat.called.wait(lock, called);
    if (!seat.called.wait_for(lock, kLongestIdle, called) || closed_) break;
    Ticket ticket = *std::exchange(seat.ticket, std::nullopt);
    lock.unlock();
    serve_(std::move(ticket.socket), ticket.opening == ClientOpening::kTlsHello);
    const std::chrono::nanoseconds used = ThreadCpuTime();
    (ticket.opening == ClientOpening::kProbe ? probe_budget_ : budget_).Charge(used - std::exchange(charged, used));
    lock.lock();
    seat.busy = false;
    Assign();
  }
  seat.id = {};
  seat.retired = true;
  // For the next call of Assign, which frees the thread's stack.
  alarm_.RingBy(Clock::now());
}

}  // namespace jvm_exporter
