#include "exporter/format/gzip.h"

#include <libdeflate.h>

#include <new>

namespace jvm_exporter {

void Gzip::Free::operator()(libdeflate_compressor* compressor) const { libdeflate_free_compressor(compressor); }

std::string Gzip::Compress(std::string_view bytes) {
  constexpr int kFastestLevel = 1;
  const std::scoped_lock lock(mutex_);
  if (!compressor_) compressor_.reset(libdeflate_alloc_compressor(kFastestLevel));
  if (!compressor_) throw std::bad_alloc();
  std::string packed(libdeflate_gzip_compress_bound(compressor_.get(), bytes.size()), '\0');
  packed.resize(libdeflate_gzip_compress(compressor_.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

}  // namespace jvm_exporter
