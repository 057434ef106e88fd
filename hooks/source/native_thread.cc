#include "hooks/source/native_thread.h"

#include <cstddef>
#include <system_error>
#include <utility>

#include "hooks/source/blocked_signals.h"
#include "hooks/source/prepare_to_throw.h"
#include "hooks/source/warn.h"

namespace jvm_exporter {

NativeThread::NativeThread(const char* name, std::function<void()> body) : name_(name), body_(std::move(body)) {
  const auto run = [](void* argument) -> void* {
    const auto& self = *static_cast<NativeThread*>(argument);
    PrepareToThrow();
    pthread_setname_np(pthread_self(), self.name_);
    WarnIfItThrows("a thread of the exporter has stopped", self.body_);
    return nullptr;
  };
  // The default is 8 MiB of the application's address space.
  constexpr std::size_t kStackSize = std::size_t{512} << 10;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackSize);
  const BlockedSignals blocked;
  const int error = pthread_create(&thread_, &attributes, run, this);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
}

NativeThread::~NativeThread() { pthread_join(thread_, nullptr); }

}  // namespace jvm_exporter
