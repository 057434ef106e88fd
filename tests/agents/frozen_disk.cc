// Preloaded, it makes every pwrite hang for good, as on a file system that is frozen.

#include <sys/types.h>
#include <unistd.h>

extern "C" __attribute__((visibility("default"))) ssize_t pwrite(int /*file*/, const void* /*bytes*/, size_t /*size*/,
                                                                 off_t /*offset*/) {
  while (true) pause();
}
