#pragma once

#include <jni.h>

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>

#include "exporter/agent/instruments.h"
#include "exporter/config/agent_argument.h"
#include "exporter/config/reloader.h"
#include "exporter/http/web_server.h"
#include "exporter/push/pusher.h"
#include "exporter/state/last_words.h"
#include "hooks/host/beacon.h"
#include "metrics/jvm/jvm_metrics.h"
#include "metrics/jvm/subject.h"

namespace jvm_exporter {

/// The exporter inside one JVM: its metrics, the instruments that fill them, the server that tells them, and the
/// configuration of all three.
class Agent final : public Subject {
 public:
  /// Nothing is asked of the JVM until instruments() are loaded or attached.
  Agent(JavaVM* vm, AgentArgument argument);

  /// Reads the configuration and serves. Throws with one line for the user if it cannot.
  void Start();
  /// From now on edits of the file apply, the one that mends it included, and last words are kept. After this the agent
  /// is never destroyed.
  void Settle();
  /// Stops waiting for the file to be mended. Returns false, and does nothing, if it is serving.
  bool Abandon();

  [[nodiscard]] bool has_file() const { return reloader_.has_file(); }
  [[nodiscard]] bool serving();
  Instruments& instruments() { return instruments_; }

  void VisitValues(const ValueVisitor& visit) const override;
  [[nodiscard]] std::shared_ptr<const Prepared> ReadMBeans() const override;
  [[nodiscard]] bool HidesJvmFamilies() const override;
  [[nodiscard]] std::optional<std::string> ExplainRules(const std::string& filter) const override;
  [[nodiscard]] Costs CostsOfRules() const override { return instruments_.mbeans().costs(); }
  void VisitHistory(const HistoryVisitor& visit) const override { visit({}, instruments_.history()); }
  void VisitEvents(const EventVisitor& visit) const override;
  [[nodiscard]] const Casebook* casebook() const override { return &metrics_.casebook(); }
  [[nodiscard]] std::optional<Run> ThisRun() const override;
  [[nodiscard]] std::shared_ptr<const PastRun> PreviousRun() const override { return last_words_.previous(); }
  [[nodiscard]] std::chrono::nanoseconds StalledFor() const override;

 private:
  void Apply(const Config& config);
  void ConfigureMBeans(const Config& config);
  /// Does what has been waiting for both a configuration and Settle.
  void LeaveTraces();
  void PushOnceMore(bool jvm_runs) noexcept;
  void AwaitWarmth() const;

  JavaVM* vm_;
  const AgentArgument argument_;
  std::chrono::steady_clock::time_point warm_by_;
  JvmMetrics metrics_{{}};
  const WallTime started_ = std::chrono::system_clock::now();
  /// Set before the server starts.
  RunIdentity identity_;
  LastWords last_words_;
  Instruments instruments_;
  Reloader reloader_;
  /// Keeps a second load from replacing an agent that is just starting to serve.
  std::mutex starting_;
  Latch abandoned_;
  bool is_settled_ = false, keeps_last_words_ = false, pushes_at_exit_ = false;
  std::atomic<bool> is_exiting_ = false;
  std::optional<std::string> state_dir_;
  std::optional<PushPlan> push_plan_;
  Lighthouse lighthouse_;
  /// Last, because their threads use the rest.
  std::optional<WebServer> server_;
  Pusher pusher_{[this](Encoder& encoder) { return server_->routes().Encode(encoder); }};
  std::optional<NativeThread> disk_lane_;
};

}  // namespace jvm_exporter
