#include "hooks/mbeans/mbeans.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "hooks/jvm/agent_thread.h"
#include "hooks/jvm/sampler.h"
#include "hooks/source/function_source.h"
#include "metrics/catalog/mbeans.h"
#include "metrics/model/units.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

/// Half of Prometheus's usual timeout.
constexpr auto kLongestPass = 5s;
constexpr auto kLongestExplanation = 30s;
constexpr std::size_t kMostQuestions = 2;

}  // namespace

void MBeans::Configure(Settings settings) {
  const std::scoped_lock lock(mutex_);
  if (settings_ ? *settings_ == settings : !settings.options.enabled) return;
  settings_ = settings.options.enabled ? std::make_shared<const Settings>(std::move(settings)) : nullptr;
  if (settings_) return;
  values_.reset();
  // For the lane to let go of the beans.
  passes_wanted_ = passes_begun_ + 1;
  asked_.notify_one();
}

std::shared_ptr<const MBeans::Settings> MBeans::settings() const {
  const std::scoped_lock lock(mutex_);
  return settings_;
}

void MBeans::StartIfWanted(Jni& jni) {
  if (has_thread_ || !settings()) return;
  try {
    StartAgentThread(jni, "jvmexp-mbeans", [this, jvmti = jni.jvmti()](JNIEnv* env) {
      Jni own(env, jvmti);
      Run(own);
    });
    has_thread_ = true;
  } catch (const std::exception& error) {
    feed_.Fail(error.what());
  }
}

void MBeans::End() {
  crew_.Disband();
  const std::scoped_lock lock(mutex_);
  has_ended_ = true;
  asked_.notify_one();
}

bool MBeans::IsDue() const {
  return settings_ && Clock::now() - made_ >= std::chrono::seconds(settings_->options.start_delay_seconds);
}

void MBeans::Await(std::unique_lock<std::mutex>& lock, Clock::time_point deadline,
                   const std::function<bool()>& is_done) {
  asked_.notify_one();
  while (!answered_.wait_for(lock, Crew::kGlance / 2, is_done)) {
    const Clock::time_point now = Clock::now();
    const auto is_stalled = [&](const StallClock& clock) { return clock.StalledFor(now).value_or(0s) > 0s; };
    if (now >= std::min(deadline, last_moment_.load()) || has_ended_ || is_stalled(crew_.stall()) ||
        is_stalled(metrics_.stall()))
      return;
  }
}

std::shared_ptr<const Prepared> MBeans::Read() {
  std::unique_lock lock(mutex_);
  if (!IsDue()) return nullptr;
  const std::uint64_t mine = passes_wanted_ = passes_begun_ + 1;
  Await(lock, busy_since_.value_or(Clock::now()) + kLongestPass, [&] { return passes_done_ >= mine; });
  return values_;
}

std::optional<std::string> MBeans::Explain(std::string filter) {
  std::unique_lock lock(mutex_);
  if (!IsDue() || questions_.size() == kMostQuestions) return std::nullopt;
  const auto question = questions_.emplace_back(std::make_shared<Question>(std::move(filter)));
  Await(lock, Clock::now() + kLongestExplanation, [&] { return question->is_done; });
  return question->is_done ? std::move(question->answer) : std::nullopt;
}

void MBeans::Run(Jni& jni) {
  std::unique_lock lock(mutex_);
  while (true) {
    asked_.wait(lock, [this] { return has_ended_ || passes_wanted_ > passes_begun_ || !questions_.empty(); });
    if (has_ended_) return;
    const std::shared_ptr<Question> question = passes_wanted_ > passes_begun_ ? nullptr : questions_.front();
    if (!question) ++passes_begun_;
    busy_since_ = Clock::now();
    const std::shared_ptr<const Settings> settings = settings_;
    lock.unlock();
    try {
      Turn(jni, settings, question.get());
    } catch (const std::bad_alloc&) {
      survey_.reset();
    }
    lock.lock();
    busy_since_.reset();
    passes_done_ = passes_begun_;
    if (question) {
      question->is_done = true;
      questions_.pop_front();
    }
    answered_.notify_all();
  }
}

void MBeans::RequireRoom(Jni& jni) {
  if (!metrics_.heap().room().in_doubt()) return;
  crew_.InTheJvm([&] {
    const LocalFrame frame(jni);
    if (!HeapRoom::IsAmple(UsedHeap(jni), RuntimeMemory(jni, "maxMemory")))
      throw std::runtime_error("the heap is too full");
  });
}

void MBeans::Turn(Jni& jni, const std::shared_ptr<const Settings>& settings, Question* question) {
  if (settings != surveyed_) {
    survey_.reset();
    failures_.ReportAnew();
  }
  surveyed_ = settings;
  const Clock::time_point began = Clock::now();
  std::shared_ptr<const Prepared> values;
  bool heap_is_full = true;
  FunctionSource pass([&](Snapshot& /*out*/) {
    RequireRoom(jni);
    heap_is_full = false;
    failures_.BeginPass();
    try {
      if (!settings) {
        crew_.Run(jni, &JavaReader::Close);
        return crew_.Relieve();
      }
      if (!survey_)
        survey_.emplace(jni, crew_, settings->options, settings->naming, failures_, hung_,
                        [this, &jni] { RequireRoom(jni); });
      if (question != nullptr) question->answer = survey_->Explain(question->filter);
      values = survey_->Pass();
    } catch (const std::exception&) {
      heap_is_full = metrics_.heap().room().in_doubt();
      survey_.reset();
      throw;
    }
  });
  const bool succeeded = feed_.Refresh(pass);

  auto health = std::make_shared<Snapshot>();
  failures_.AddTo(*health);
  const bool any_cached = survey_ && settings && std::ranges::any_of(settings->options.rules, &Rule::cache);
  health->Add(family::kJmxCached, {}, any_cached ? survey_->Remembered() : 0);
  health->Add(family::kJmxError, {}, !succeeded || failures_.is_grave());
  health->Add(family::kJmxDuration, {}, Seconds(Clock::now() - began));
  Costs costs = survey_ ? survey_->costs() : Costs{};
  const std::scoped_lock lock(mutex_);
  costs_ = std::move(costs);
  health_ = std::move(health);
  // In a full heap the last values are the best that there are, and they show their age.
  if (values || !heap_is_full) values_.swap(values);
}

Costs MBeans::costs() const {
  const std::scoped_lock lock(mutex_);
  return costs_;
}

void MBeans::AddTo(Snapshot& out) const {
  {
    const std::scoped_lock lock(mutex_);
    if (!settings_) return;
    if (health_) out.Share(health_);
  }
  feed_.AddTo(out);
}

}  // namespace jvm_exporter
