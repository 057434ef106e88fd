#include <link.h>

#include <new>
#include <set>
#include <string>
#include <string_view>

#include "hooks/process/sources.h"
#include "metrics/catalog/management.h"
#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

struct Listing {
  std::size_t max_series;
  std::set<std::string> paths;
};

/// Runs under the dynamic loader's lock, for each object in the order of loading, until it returns other than 0.
int NoteLibrary(dl_phdr_info* object, std::size_t /*size*/, void* data) noexcept {
  auto& listing = *static_cast<Listing*>(data);
  const std::string_view path = object->dlpi_name != nullptr ? object->dlpi_name : "";
  // The program itself and the vDSO have no path.
  if (path.find('/') == std::string_view::npos) return 0;
  try {
    const bool full = listing.paths.size() == listing.max_series;
    listing.paths.insert(full ? "other" : ValidText(path));
    return full ? 1 : 0;
  } catch (const std::bad_alloc&) {
    return -1;
  }
}

class NativeLibraries final : public Source {
 public:
  explicit NativeLibraries(const SourceSettings& settings)
      : max_series_(static_cast<std::size_t>(settings.Get<std::int64_t>("max_series"))),
        period_(settings.Get<std::chrono::seconds>("period")) {}

  void Read(Snapshot& out) override {
    Listing listing{max_series_, {}};
    if (dl_iterate_phdr(NoteLibrary, &listing) < 0) throw std::bad_alloc();
    for (const std::string& path : listing.paths) out.Add(family::kNativeLibraryInfo, {path}, 1);
  }

  [[nodiscard]] std::chrono::seconds period() const override { return period_; }

 private:
  std::size_t max_series_;
  std::chrono::seconds period_;
};

}  // namespace

std::unique_ptr<Source> MakeNativeLibraries(const SourceContext& context) {
  return std::make_unique<NativeLibraries>(context.settings);
}

}  // namespace jvm_exporter
