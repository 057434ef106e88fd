#pragma once

#include <pthread.h>

#include <functional>

namespace jvm_exporter {

/// A thread that is never attached to the JVM, takes none of the application's signals, and lets no exception out.
class NativeThread {
 public:
  /// `name` is a literal of at most 15 characters that starts with "jvmexp". Throws if the thread cannot be started.
  NativeThread(const char* name, std::function<void()> body);
  /// Waits for the body to return.
  ~NativeThread();
  NativeThread(const NativeThread&) = delete;
  NativeThread& operator=(const NativeThread&) = delete;

 private:
  const char* name_;
  std::function<void()> body_;
  pthread_t thread_{};
};

}  // namespace jvm_exporter
