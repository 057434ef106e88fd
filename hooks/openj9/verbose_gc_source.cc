#include "hooks/openj9/verbose_gc_source.h"

#include <atomic>
#include <exception>
#include <mutex>
#include <stdexcept>

#include "hooks/jvm/jvmti_calls.h"
#include "hooks/openj9/extensions.h"
#include "hooks/openj9/record_buffer.h"
#include "hooks/openj9/verbose_gc_reader.h"
#include "metrics/catalog/openj9.h"

namespace jvm_exporter {
namespace {

/// The output on its way from the JVM to the metrics. Thread-safe.
class Backlog {
 public:
  explicit Backlog(JvmMetrics& metrics) : reader_(metrics, VerboseGcOrigin::kThisJvm) {}

  RecordBuffer& buffer() { return buffer_; }

  /// Makes no call into the JVM, so a scrape may run it.
  void Parse() noexcept {
    try {
      const std::scoped_lock lock(mutex_);
      buffer_.Drain([this](std::string_view text) { ParsePiece(text); });
    } catch (const std::exception&) {
      failed_ = true;
    }
  }

  bool TakeFailure() { return failed_.exchange(false); }

 private:
  void ParsePiece(std::string_view text) {
    for (std::size_t gap = 0; (gap = text.find(RecordBuffer::kGap)) != text.npos; text.remove_prefix(gap + 1)) {
      reader_.Read(text.substr(0, gap));
      reader_.Interrupt();
    }
    reader_.Read(text);
  }

  RecordBuffer buffer_{kVerboseGcBufferBytes};
  std::mutex mutex_;
  VerboseGcReader reader_;
  std::atomic<bool> failed_ = false;
};

/// Runs inside the pause. Any result but success would end the subscription.
jvmtiError JNICALL OnRecord(jvmtiEnv* /*jvmti*/, const char* record, jlong length, void* buffer) noexcept {
  if (length > 0) static_cast<RecordBuffer*>(buffer)->Append({record, static_cast<std::size_t>(length)});
  return JVMTI_ERROR_NONE;
}

/// The JVM calls it, without a test for null, only after the subscriber has failed.
void JNICALL OnAlarm(jvmtiEnv* /*jvmti*/, void* /*subscription*/, void* /*buffer*/) noexcept {}

class VerboseGcSource final : public Source {
 public:
  VerboseGcSource(jvmtiEnv* jvmti, jvmtiExtensionFunction subscribe, Backlog& backlog)
      : jvmti_(jvmti), subscribe_(subscribe), backlog_(backlog) {}

  void Read(Snapshot& out) override {
    if (!subscribed_) Subscribe();
    backlog_.Parse();
    if (backlog_.TakeFailure()) throw std::runtime_error("some verbose GC output could not be applied");
    out.Add(family::kVerboseGcDropped, {}, backlog_.buffer().dropped_bytes());
  }

 private:
  void Subscribe() {
    void* buffer = &backlog_.buffer();
    void* subscription = nullptr;
    CheckJvmti(subscribe_(jvmti_, "jvm_exporter", &OnRecord, &OnAlarm, buffer, &subscription),
               "RegisterVerboseGCSubscriber");
    subscribed_ = true;
  }

  jvmtiEnv* jvmti_;
  jvmtiExtensionFunction subscribe_;
  Backlog& backlog_;
  bool subscribed_ = false;
};

}  // namespace

std::unique_ptr<Source> MakeVerboseGcSource(jvmtiEnv* jvmti, JvmMetrics& metrics) {
  const jvmtiExtensionFunction subscribe = FindExtensionFunction(jvmti, kRegisterVerboseGcSubscriber);
  if (subscribe == nullptr) return nullptr;
  const auto backlog = std::make_shared<Backlog>(metrics);
  // The model owns the backlog, because the JVM writes to it even after the sampler has let go of the source.
  metrics.heap().SetBacklog([backlog] { backlog->Parse(); });
  return std::make_unique<VerboseGcSource>(jvmti, subscribe, *backlog);
}

}  // namespace jvm_exporter
