#include "hooks/hotspot/heap_census.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <random>
#include <unordered_map>
#include <vector>

#include "hooks/hotspot/vm_flags.h"
#include "hooks/hotspot/vm_reader.h"

namespace jvm_exporter {
namespace {

constexpr std::uintptr_t kPoints = 2'000;
constexpr std::uintptr_t kWord = 8;
/// These keep a census of any heap to some tens of milliseconds.
constexpr std::uintptr_t kMostRead = std::uintptr_t{256} << 20;
constexpr std::size_t kMostClassesTried = 20'000;

/// Unlocked with perhaps a hash and an age, or biased toward a thread.
bool MayBeAMark(std::uint64_t word) {
  return ((word & 0x87) == 1 && word >> 39 == 0) || ((word & 0x87) == 5 && word >> 47 == 0);
}

bool HasBeenTouched(std::uintptr_t address) {
  const auto page = static_cast<std::uintptr_t>(getpagesize());
  unsigned char state = 0;
  return mincore(reinterpret_cast<void*>(address / page * page), 1, &state) == 0 && (state & 1) != 0;
}

class ObjectFinder {
 public:
  struct Object {
    const std::string* class_name;
    std::uintptr_t end;
  };

  ObjectFinder(const VmStructs& structs, const VmFlags& flags, std::uintptr_t heap_end)
      : names_(structs),
        heap_end_(heap_end),
        is_narrow_(flags.IsOn("UseCompressedClassPointers")),
        base_(Peek(Locate(structs, "Universe::_narrow_klass._base"))),
        shift_(Peek<std::uint32_t>(Locate(structs, "Universe::_narrow_klass._shift")) % 32),
        root_(Locate(structs, "Klass::_primary_supers[0]")),
        layout_(Locate(structs, "Klass::_layout_helper")) {}

  /// The last object that starts between the two addresses, which are whole words.
  std::optional<Object> LastIn(std::uintptr_t low, std::uintptr_t high) {
    constexpr std::uintptr_t kHeaderWords = 3;
    for (std::uintptr_t step = 512; high > low; step = std::min<std::uintptr_t>(step * 4, 1 << 16)) {
      const std::uintptr_t from = high - std::min(step, high - low);
      words_.resize((high - from) / kWord + kHeaderWords - 1);
      // Once the allowance is spent, only small objects are found.
      read_ += high - from;
      if ((read_ > kMostRead && step > 512) || !CopyFrom(from, std::as_writable_bytes(std::span(words_)))) break;
      for (std::size_t i = (high - from) / kWord; i-- > 0;) {
        if (!MayBeAMark(words_[i])) continue;
        if (const std::optional<Object> object = Parse(from + i * kWord, words_[i + 1], words_[i + 2])) return object;
      }
      high = from;
    }
    return std::nullopt;
  }

 private:
  struct Class {
    /// Empty if it is none.
    std::string name;
    std::int32_t layout = 0;
  };

  std::optional<Object> Parse(std::uintptr_t start, std::uint64_t second, std::uint64_t third) {
    const Class* type = ClassAt(is_narrow_ ? base_ + ((second & UINT32_MAX) << shift_) : second);
    if (type == nullptr) return std::nullopt;
    // An instance's layout is its size; an array's has the size of its header, and the logarithm of an element's.
    const auto layout = static_cast<std::uint32_t>(type->layout);
    const std::uint64_t length = is_narrow_ ? second >> 32 : third & UINT32_MAX;
    const std::uint64_t size = type->layout > 0 ? layout & ~7U : (layout >> 16 & 0xff) + (length << (layout & 3));
    if (size > heap_end_ - start) return std::nullopt;
    return Object{&type->name, start + size};
  }

  const Class* ClassAt(std::uintptr_t klass) {
    if (!classes_.contains(klass) && classes_.size() >= kMostClassesTried) return nullptr;
    const auto [entry, is_new] = classes_.try_emplace(klass);
    try {
      if (is_new && names_.OfClass(Peek(klass + root_)) == "java.lang.Object") {
        entry->second = {names_.OfClass(klass), Peek<std::int32_t>(klass + layout_)};
      }
    } catch (const Unreadable&) {
      return nullptr;
    }
    return entry->second.name.empty() ? nullptr : &entry->second;
  }

  VmNames names_;
  std::uintptr_t heap_end_;
  bool is_narrow_;
  std::uintptr_t base_, shift_, root_, layout_;
  std::uintptr_t read_ = 0;
  std::vector<std::uint64_t> words_;
  std::unordered_map<std::uintptr_t, Class> classes_;
};

}  // namespace

BytesByClass TakeHeapCensus(const HotSpot& hotspot) {
  const VmStructs& structs = hotspot.structs();
  const std::uintptr_t region =
      Peek(Locate(structs, "Universe::_collectedHeap")) + Locate(structs, "CollectedHeap::_reserved");
  const std::uintptr_t start = Peek(region + Locate(structs, "MemRegion::_start"));
  const std::uintptr_t words = Peek(region + Locate(structs, "MemRegion::_word_size"));
  const std::uintptr_t stride = std::max<std::uintptr_t>(words / kPoints, 1);
  ObjectFinder finder(structs, hotspot.flags(), start + words * kWord);
  // Evenly spaced points could fall in step with the objects.
  std::minstd_rand random(static_cast<std::uint32_t>(words));
  BytesByClass census;
  std::optional<ObjectFinder::Object> object;
  std::uintptr_t searched = start;
  for (std::uintptr_t i = 0; i < kPoints; ++i) {
    const std::uintptr_t point = start + (i * stride + random() % stride) * kWord;
    if ((!object || object->end <= point) && HasBeenTouched(point)) {
      object = finder.LastIn(object ? std::max(searched, object->end / kWord * kWord) : searched, point + kWord);
    }
    searched = point + kWord;
    if (object && object->end > point) census[*object->class_name] += static_cast<Bytes>(stride * kWord);
  }
  return census;
}

}  // namespace jvm_exporter
