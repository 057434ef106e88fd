#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>

struct libdeflate_compressor;

namespace jvm_exporter {

/// Thread-safe. Callers take turns, since a turn is some microseconds and a compressor is 200 KB.
class Gzip {
 public:
  std::string Compress(std::string_view bytes);

 private:
  struct Free {
    void operator()(libdeflate_compressor* compressor) const;
  };

  std::mutex mutex_;
  std::unique_ptr<libdeflate_compressor, Free> compressor_;
};

}  // namespace jvm_exporter
