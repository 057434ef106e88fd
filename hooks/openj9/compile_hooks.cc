#include "hooks/openj9/compile_hooks.h"

#include <atomic>
#include <chrono>
#include <optional>
#include <utility>

#include "hooks/jvm/jvmti_calls.h"
#include "hooks/openj9/extensions.h"
#include "metrics/catalog/runtime.h"
#include "metrics/heap/records.h"

namespace jvm_exporter {
namespace {

using Clock = std::chrono::steady_clock;

// The events carry no pointer of ours. Both come on the compiling thread, of which there are several.
constinit std::atomic<Clock::rep> total_ticks = 0;
constinit thread_local std::optional<Clock::time_point> started;

void JNICALL OnStart(jvmtiEnv* /*jvmti*/, ...) noexcept { started = Clock::now(); }

/// A compilation that fails early ends without having started.
void JNICALL OnEnd(jvmtiEnv* /*jvmti*/, ...) noexcept {
  if (const auto start = std::exchange(started, std::nullopt)) total_ticks += (Clock::now() - *start).count();
}

class CompileTime final : public Source {
 public:
  void Read(Snapshot& out) override {
    out.Add(family::kCompilationTime, {}, Seconds(Clock::duration(total_ticks.load())));
  }
};

}  // namespace

std::unique_ptr<Source> HookCompilations(jvmtiEnv* jvmti) {
  const std::optional<jint> start = FindExtensionEvent(jvmti, kCompilingStart);
  const std::optional<jint> end = FindExtensionEvent(jvmti, kCompilingEnd);
  if (!start || !end) return nullptr;
  // On OpenJ9, setting the callback also enables the event.
  CheckJvmti(jvmti->SetExtensionEventCallback(*end, OnEnd), "SetExtensionEventCallback");
  CheckJvmti(jvmti->SetExtensionEventCallback(*start, OnStart), "SetExtensionEventCallback");
  return std::make_unique<CompileTime>();
}

}  // namespace jvm_exporter
