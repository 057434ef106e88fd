#include "hooks/openj9/memory_categories.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "hooks/jvm/jvmti_calls.h"
#include "hooks/openj9/extensions.h"
#include "metrics/catalog/openj9.h"

namespace jvm_exporter {
namespace {

/// The JVM refuses a version whose layout is not its own.
constexpr jint kLayoutVersion = 1;

struct Category {
  const char* name;
  jlong own_bytes;
  jlong bytes_with_children;
  jlong own_allocations;
  jlong allocations_with_children;
  Category* first_child;
  Category* next_sibling;
  Category* parent;
};

/// OpenJ9 has about 55. If it ever has more than this, it says so and the source fails.
constexpr jint kMostCategories = 128;

class MemoryCategories final : public Source {
 public:
  MemoryCategories(jvmtiEnv* jvmti, jvmtiExtensionFunction get) : jvmti_(jvmti), get_(get) {}

  void Read(Snapshot& out) override {
    std::vector<Category> categories(kMostCategories);
    jint written = 0;
    jint total = 0;
    CheckJvmti(get_(jvmti_, kLayoutVersion, kMostCategories, categories.data(), &written, &total),
               "GetMemoryCategories");
    categories.resize(static_cast<std::size_t>(std::clamp(written, 0, kMostCategories)));

    for (auto& [name, usage] : used_) usage = {};
    for (const Category& category : categories) {
      if (category.name == nullptr || category.own_bytes <= 0) continue;
      Usage& usage = used_[category.name];
      usage.bytes += category.own_bytes;
      usage.allocations += category.own_allocations;
    }
    for (const auto& [name, usage] : used_) {
      out.Add(family::kNativeCategoryBytes, {name}, usage.bytes);
      out.Add(family::kNativeCategoryAllocations, {name}, usage.allocations);
    }
  }

  [[nodiscard]] std::chrono::seconds period() const override { return std::chrono::seconds(5); }

 private:
  struct Usage {
    jlong bytes = 0;
    jlong allocations = 0;
  };

  jvmtiEnv* jvmti_;
  jvmtiExtensionFunction get_;
  /// Those that have ever held memory.
  std::map<std::string, Usage> used_;
};

}  // namespace

std::unique_ptr<Source> ReadMemoryCategories(jvmtiEnv* jvmti) {
  const jvmtiExtensionFunction get = FindExtensionFunction(jvmti, "com.ibm.GetMemoryCategories");
  return get != nullptr ? std::make_unique<MemoryCategories>(jvmti, get) : nullptr;
}

}  // namespace jvm_exporter
