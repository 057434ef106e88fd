#include "exporter/push/pusher.h"

#include <algorithm>
#include <exception>
#include <thread>

#include "hooks/source/warn.h"
#include "metrics/catalog/exporter.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr const char *kUnreachable = "unreachable", *kTimeout = "timeout", *kRefused = "refused";
constexpr std::chrono::milliseconds kFirstBackoff = 500ms;
constexpr int kAttemptsAtExit = 3;

/// From a half to all of it, so that JVMs which failed together do not return together.
Pusher::Clock::duration Jittered(std::chrono::milliseconds wait) {
  const Pusher::Clock::duration half = wait / 2;
  return half + half * (Pusher::Clock::now().time_since_epoch().count() % 997) / 997;
}

}  // namespace

void Pusher::Configure(std::optional<PushPlan> plan) {
  if (plan && !thread_) {
    registry_.AddCounter(family::kPushes);
    for (const char* reason : {kUnreachable, kTimeout, kRefused}) registry_.AddCounter(family::kPushFailures, {reason});
    thread_.emplace("jvmexp-push", [this] {
      Run();
      finished_.Open();
    });
  }
  plan_.Set(std::move(plan));
}

bool Pusher::is_on() const {
  const auto plan = plan_.Get();
  return plan && *plan;
}

void Pusher::Finish(Clock::time_point deadline) {
  Clock::time_point unset = Clock::time_point::max();
  if (!is_on() || !deadline_.compare_exchange_strong(unset, deadline)) return;
  exiting_.Open();
  finished_.WaitUntil(deadline);
}

void Pusher::Run() {
  std::chrono::milliseconds backoff = kFirstBackoff;
  std::optional<PushConfig> pushed;
  // The first comes early, so that a mistake shows at once. A reload is looked for every few seconds.
  for (Clock::time_point due = Clock::now() + 1s; !exiting_.WaitUntil(std::min(due, Clock::now() + 5s));) {
    const auto latest = plan_.Get();
    const Clock::time_point began = Clock::now();
    if (!latest || !*latest) due = began + 5s;
    if (!latest || !*latest || (began < due && pushed == (*latest)->config)) continue;
    const PushConfig& config = pushed.emplace((*latest)->config);
    std::optional<Clock::time_point> sent;
    const Outcome outcome = Push(**latest, [&] {
      if (!sent) sent = Clock::now();
      return exiting_.IsOpen() || Clock::now() > *sent + config.timeout;
    });
    due = outcome.retries ? Clock::now() + Jittered(std::min(backoff, config.interval)) : began + config.interval;
    due = std::max(due, Clock::now() + outcome.retry_after);
    backoff = outcome.retries ? std::min(backoff * 2, config.interval) : kFirstBackoff;
  }
  const auto latest = plan_.Get();
  const auto is_late = [this] { return Clock::now() > deadline_.load() - 60ms; };
  for (int attempt = 1; *latest && !is_late(); ++attempt) {
    const Outcome outcome = Push(**latest, is_late);
    if (!outcome.retries || outcome.retry_after > 0s || attempt == kAttemptsAtExit) return;
    std::this_thread::sleep_for(50ms);
  }
}

Pusher::Outcome Pusher::Push(const PushPlan& plan, const std::function<bool()>& gives_up) noexcept try {
  const bool is_last = exiting_.IsOpen();
  try {
    const ReplyHead reply = client_.Send(UploadOf(plan, encode_), plan.config.headers, plan.config.tls, gives_up);
    if (reply.status / 100 == 2) {
      registry_.AddCounter(family::kPushes).Increment();
      last_complaint_.clear();
      return {};
    }
    Fail(plan, kRefused, "it answers with status " + std::to_string(reply.status));
    return {IsWorthRetrying(plan.config.protocol, reply.status), reply.retry_after};
  } catch (const TimedOut& error) {
    if (is_last == exiting_.IsOpen()) Fail(plan, kTimeout, error.what());
  } catch (const std::runtime_error& error) {
    Fail(plan, kUnreachable, error.what());
  }
  return {.retries = true};
} catch (const std::exception&) {
  // Native memory that has run out may come back.
  return {.retries = true};
}

void Pusher::Fail(const PushPlan& plan, const char* reason, const std::string& problem) {
  registry_.AddCounter(family::kPushFailures, {reason}).Increment();
  const std::string complaint = "cannot push to " + plan.config.url.ToString() + ": " + problem;
  if (complaint == last_complaint_ || Clock::now() < quiet_until_) return;
  Warn(last_complaint_ = complaint);
  quiet_until_ = Clock::now() + 1min;
}

void Pusher::AddTo(Snapshot& out) const {
  if (is_on()) registry_.AddTo(out);
}

}  // namespace jvm_exporter
