#include <algorithm>
#include <utility>

#include "hooks/evidence/inquiries.h"
#include "hooks/evidence/stacks.h"
#include "metrics/incidents/blame.h"

namespace jvm_exporter {
namespace {

std::string TextOf(const Jni& jni, jobject object, const char* getter) {
  return jni.Text(jni.Call<jstring>(object, getter, "()Ljava/lang/String;"));
}

jobject ElementOf(const Jni& jni, jobjectArray array, jsize index) {
  return jni.Checked<jobject>([&] { return jni.env()->GetObjectArrayElement(array, index); });
}

Stack StackIn(const Jni& jni, jobject info) {
  auto* elements = jni.Call<jobjectArray>(info, "getStackTrace", "()[Ljava/lang/StackTraceElement;");
  Stack stack;
  for (jsize i = 0; i < jni.env()->GetArrayLength(elements); ++i) {
    const LocalFrame frame(jni);
    jobject element = ElementOf(jni, elements, i);
    stack.push_back({JavaName(TextOf(jni, element, "getClassName")), TextOf(jni, element, "getMethodName"),
                     std::max(jni.Call<jint>(element, "getLineNumber", "()I"), 0)});
  }
  return stack;
}

std::optional<Suspect> Member(const Jni& jni, jobject info) {
  jobject lock =
      info != nullptr ? jni.Call<jobject>(info, "getLockInfo", "()Ljava/lang/management/LockInfo;") : nullptr;
  if (lock == nullptr) return std::nullopt;
  const std::string thread = LeadingWord(TextOf(jni, info, "getThreadName"));
  const std::string owner = LeadingWord(TextOf(jni, info, "getLockOwnerName"));
  const std::string lock_class = JavaName(TextOf(jni, lock, "getClassName"));
  Suspect member =
      SuspectAt("deadlock", "thread " + thread + " waits for thread " + owner + "'s " + lock_class, StackIn(jni, info));
  member.facts = {{"thread", thread},
                  {"thread_id", jni.Call<jlong>(info, "getThreadId", "()J")},
                  {"lock", lock_class},
                  {"owner", owner},
                  {"owner_id", jni.Call<jlong>(info, "getLockOwnerId", "()J")}};
  return member;
}

/// It takes one safepoint, in a JVM that has just had two to confirm the deadlock.
class DeadlockInquiry final : public Inquiry {
 public:
  explicit DeadlockInquiry(const Scene& scene) : scene_(scene) {}

  void Pursue(const Turn& turn) override {
    for (const Event& incident : turn.news) {
      if (std::holds_alternative<DeadlockEvent>(incident.what) && incident.count == 1) waiting_ = incident;
    }
    if (!waiting_ || scene_.metrics.heap().IsFull()) return;
    const Event incident = *std::exchange(waiting_, std::nullopt);
    const auto& ids = std::get<DeadlockEvent>(incident.what).members;
    const auto count = static_cast<jsize>(std::ranges::find(ids, 0) - ids.begin());
    const Jni& jni = turn.jni;
    auto* array = jni.Checked<jlongArray>([&] { return jni.env()->NewLongArray(count); });
    jni.Checked<void>([&] { jni.env()->SetLongArrayRegion(array, 0, count, ids.data()); });
    auto* infos = jni.Call<jobjectArray>(turn.beans.Get("Thread"), "getThreadInfo",
                                         "([JI)[Ljava/lang/management/ThreadInfo;", array, kDeepestStack);
    Suspects members;
    for (jsize i = 0; i < count; ++i) {
      const LocalFrame frame(jni);
      if (std::optional<Suspect> member = Member(jni, ElementOf(jni, infos, i))) members.push_back(*std::move(member));
    }
    scene_.metrics.casebook().Attach(incident.sequence, std::move(members));
  }

 private:
  Scene scene_;
  std::optional<Event> waiting_;
};

}  // namespace

std::unique_ptr<Inquiry> MakeDeadlockInquiry(const Scene& scene) { return std::make_unique<DeadlockInquiry>(scene); }

}  // namespace jvm_exporter
