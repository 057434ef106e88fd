#include "hooks/evidence/buffer_inquiry.h"

#include <algorithm>

#include "hooks/evidence/stacks.h"
#include "metrics/incidents/blame.h"

namespace jvm_exporter {

void BufferInquiry::OnCollect(JNIEnv* env) {
  Stack stack = StackOf(scene_.jvmti, env);
  const auto reserves = [](const Frame& frame) {
    return frame.class_name == "java.nio.Bits" && frame.method == "reserveMemory";
  };
  if (std::ranges::none_of(stack, reserves)) return;
  const std::string word = OwnThreadWord(scene_.jvmti);
  Suspect caller = SuspectAt("buffer_caller", "thread " + word + " hit the limit on direct buffers", std::move(stack));
  caller.facts = {{"thread", word}};
  const std::scoped_lock lock(mutex_);
  std::erase_if(callers_, [&](const auto& one) { return one.second.text == caller.text; });
  if (callers_.size() == kMostSuspects) callers_.pop_front();
  callers_.emplace_back(std::chrono::system_clock::now(), std::move(caller));
}

void BufferInquiry::Pursue(const Turn& turn) {
  // The crossing comes after the collection, which can be long.
  constexpr std::chrono::seconds kRecent(30);
  for (const Event& incident : turn.news) {
    if (scene_.CrossedRole(incident) != Role::kDirect) continue;
    Suspects suspects;
    const std::scoped_lock lock(mutex_);
    for (auto caller = callers_.rbegin(); caller != callers_.rend(); ++caller) {
      if (caller->first > incident.latest_time() - kRecent) suspects.push_back(caller->second);
    }
    if (!suspects.empty()) scene_.metrics.casebook().Attach(incident.sequence, std::move(suspects));
  }
}

}  // namespace jvm_exporter
