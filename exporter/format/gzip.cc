#include "exporter/format/gzip.h"

#include <libdeflate.h>

#include <memory>
#include <new>

namespace jvm_exporter {

void Gzip::Free::operator()(libdeflate_compressor* compressor) const { libdeflate_free_compressor(compressor); }

std::string Gzip::Compress(std::string_view bytes) {
  constexpr int kFastestLevel = 1;
  const std::scoped_lock lock(mutex_);
  if (!compressor_) compressor_.reset(libdeflate_alloc_compressor(kFastestLevel));
  if (!compressor_) throw std::bad_alloc();
  // Not cleared, so that only the part that is needed takes memory.
  const std::size_t room = libdeflate_gzip_compress_bound(compressor_.get(), bytes.size());
  const auto packed = std::make_unique_for_overwrite<char[]>(room);
  return {packed.get(), libdeflate_gzip_compress(compressor_.get(), bytes.data(), bytes.size(), packed.get(), room)};
}

}  // namespace jvm_exporter
