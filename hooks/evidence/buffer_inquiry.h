#pragma once

#include <deque>
#include <mutex>
#include <utility>

#include "hooks/evidence/inquiry.h"

namespace jvm_exporter {

/// Names who hit the limit on direct buffers. The JDK then calls System.gc(), which is all that there is to see.
class BufferInquiry final : public Inquiry {
 public:
  explicit BufferInquiry(const Scene& scene) : scene_(scene) {}

  void Pursue(const Turn& turn) override;

  /// From the wrapper of Runtime.gc, on the thread that calls it.
  void OnCollect(JNIEnv* env);

 private:
  Scene scene_;
  std::mutex mutex_;
  /// The latest is last.
  std::deque<std::pair<WallTime, Suspect>> callers_;
};

}  // namespace jvm_exporter
