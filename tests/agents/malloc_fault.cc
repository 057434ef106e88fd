// Preloaded, it fails every allocation that the exporter makes for as long as the file $MALLOC_FAULT exists, as when
// the address space is used up. That includes thread-local storage, which the loader allocates at its first use.

#include <dlfcn.h>
#include <jni.h>
#include <link.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace {

bool ShouldFail(void* caller) {
  dl_find_object object{};
  if (_dl_find_object(caller, &object) != 0) return false;
  const char* name = object.dlfo_link_map->l_name;
  if (std::strstr(name, "libjvm_exporter") == nullptr && std::strstr(name, "ld-linux") == nullptr) return false;
  if (access(std::getenv("MALLOC_FAULT"), F_OK) != 0) return false;
  errno = ENOMEM;
  return true;
}

}  // namespace

extern "C" {

void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);

JNIEXPORT void* malloc(std::size_t size) noexcept {
  return ShouldFail(__builtin_return_address(0)) ? nullptr : __libc_malloc(size);
}

JNIEXPORT void* calloc(std::size_t count, std::size_t size) noexcept {
  return ShouldFail(__builtin_return_address(0)) ? nullptr : __libc_calloc(count, size);
}
}
