#include "exporter/state/last_words.h"

#include <exception>

#include "exporter/state/state_file.h"
#include "hooks/process/at_exit.h"
#include "hooks/source/warn.h"
#include "metrics/catalog/runtime.h"

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kPeriod = 250ms;

}  // namespace

void LastWords::Start(const std::filesystem::path& folder) {
  thread_.emplace("jvmexp-state", [this, folder] {
    Keep(folder);
    finished_.Open();
  });
  AtExit([this](std::optional<int> status) { NoteExit(status); });
}

void LastWords::Keep(const std::filesystem::path& folder) {
  StateDir dir(folder);
  const Clock::time_point patience = Clock::now() + 1min;
  bool has_waited = false;
  for (bool is_last = false; !is_last; exiting_.WaitUntil(Clock::now() + kPeriod)) {
    is_last = exiting_.IsOpen();
    try {
      if (!dir.Claim()) {
        has_waited = true;
        Complain(folder.string() + " is in use by another JVM, so this one's last words may be lost");
        if (Clock::now() > patience) return;
        continue;
      }
      // One that was shutting down is the run before ours. Any other's last words are not ours to push aside.
      if (has_waited && !dir.Last().value_or(PastRun{}).run.farewell.shut_down) return;
      has_waited = false;
      Save(dir);
    } catch (const std::exception& error) {
      Complain(std::string(error.what()) + " (last words may be lost)");
    }
  }
}

void LastWords::Save(StateDir& dir) {
  if (!has_shifted_) {
    const bool has_previous = dir.Shift();
    has_shifted_ = true;
    try {
      if (std::optional<PastRun> previous = has_previous ? dir.BeforeLast(WallTime::max()) : std::nullopt)
        previous_.Set(*std::move(previous));
    } catch (const std::runtime_error& error) {
      Complain(std::string(error.what()) + ", so how the last run ended is not known");
    }
  }
  Run run = this_run_();
  {
    const std::scoped_lock lock(mutex_);
    run.farewell = farewell_;
  }
  const std::string head = StateHead(run);
  const EventStore& events = metrics_.heap().events();
  const std::uint64_t edition = events.incident_count() + metrics_.casebook().edition();
  // The head first, which a full disk still takes.
  if (dir.WriteHead(head) && saved_edition_ == edition) return;
  dir.Write(head + StateBody(events.Incidents(), metrics_.casebook()));
  saved_edition_ = edition;
}

void LastWords::Complain(const std::string& problem) {
  if (!std::exchange(has_complained_, true)) Warn("state_dir: " + problem);
}

void LastWords::NoteShutdown(std::string_view thread) noexcept {
  constexpr std::string_view kHandler = " handler";
  const std::scoped_lock lock(mutex_);
  farewell_.shut_down = true;
  // A name that short is held in the string itself.
  if (thread.starts_with("SIG") && thread.ends_with(kHandler) && thread.size() <= 20) {
    farewell_.signal.emplace(thread.substr(0, thread.size() - kHandler.size()));
  }
}

void LastWords::NoteExit(std::optional<int> status) noexcept {
  {
    const std::scoped_lock lock(mutex_);
    farewell_.status = status;
  }
  exiting_.Open();
  finished_.WaitUntil(Clock::now() + 1s - spent_.load());
}

void LastWords::AddTo(Snapshot& out) const {
  if (const auto past = previous()) out.Add(family::kPreviousExit, {past->ending.reason, past->ending.certainty}, 1);
}

}  // namespace jvm_exporter
