#include "hooks/process/at_exit.h"

#include <dlfcn.h>
#include <unistd.h>

#include <utility>

namespace jvm_exporter {
namespace {

struct Handler {
  std::function<void(std::optional<int>)> act;
  pid_t process = getpid();

  static void Call(void* self, std::optional<int> status) {
    const auto& handler = *static_cast<Handler*>(self);
    if (handler.process == getpid()) handler.act(status);
  }
};

}  // namespace

void AtExit(std::function<void(std::optional<int>)> act) {
  // Both are looked up: musl lacks the first, and the agent's link turns calls of the second into nothing.
  const auto with_status = reinterpret_cast<int (*)(void (*)(int, void*), void*)>(dlsym(RTLD_DEFAULT, "on_exit"));
  const auto without = reinterpret_cast<int (*)(void (*)(void*), void*, void*)>(dlsym(RTLD_DEFAULT, "__cxa_atexit"));
  auto* handler = new Handler{std::move(act)};
  if (with_status != nullptr) {
    with_status([](int status, void* self) { Handler::Call(self, status); }, handler);
  } else {
    without([](void* self) { Handler::Call(self, std::nullopt); }, handler, nullptr);
  }
}

}  // namespace jvm_exporter
