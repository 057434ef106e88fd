#include "hooks/hotspot/perf_data.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <stdexcept>
#include <string>
#include <utility>

namespace jvm_exporter {
namespace {

struct Prologue {
  std::array<std::uint8_t, 4> magic;
  std::uint8_t little_endian;
  std::uint8_t major_version;
  std::uint8_t minor_version;
  std::uint8_t accessible;
  std::int32_t used;
  std::int32_t overflow;
  std::int64_t modified;
  std::uint32_t first_entry;
  std::int32_t entries;
};

struct EntryHeader {
  std::uint32_t length;
  std::uint32_t name_offset;
  std::uint32_t vector_length;
  char type;
  std::array<std::uint8_t, 3> flags_units_and_variability;
  std::uint32_t data_offset;
};

constexpr std::array<std::uint8_t, 4> kMagic = {0xca, 0xfe, 0xc0, 0xc0};

std::span<const std::byte> Within(std::span<const std::byte> bytes, std::size_t offset, std::size_t length) {
  if (offset > bytes.size() || length > bytes.size() - offset) {
    throw std::runtime_error("damaged PerfData: an entry points outside it");
  }
  return bytes.subspan(offset, length);
}

template <typename T>
T Load(std::span<const std::byte> bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, Within(bytes, offset, sizeof(T)).data(), sizeof(T));
  return value;
}

struct Entry {
  std::string_view name;
  PerfValue value;
  bool is_text;
};

/// Nothing for one that is neither a counter nor a string.
std::optional<Entry> EntryAt(std::span<const std::byte> memory, std::size_t offset) {
  const auto header = Load<EntryHeader>(memory, offset);
  if (header.length < sizeof(header)) throw std::runtime_error("damaged PerfData: an entry is too short");
  const auto entry = Within(memory, offset, header.length);
  const bool is_text = header.type == 'B' && header.vector_length > 0;
  const bool is_long = header.type == 'J' && header.vector_length == 0;
  if (is_long && (offset + header.data_offset) % sizeof(std::int64_t) != 0) {
    throw std::runtime_error("damaged PerfData: a counter is misaligned");
  }
  if (!is_text && !is_long) return std::nullopt;
  const PerfValue name(Within(entry, header.name_offset, std::size_t{header.data_offset} - header.name_offset));
  const PerfValue value(Within(entry, header.data_offset, is_text ? header.vector_length : sizeof(std::int64_t)));
  return Entry{name.Text(), value, is_text};
}

std::uint32_t HashOf(std::string_view name) { return static_cast<std::uint32_t>(std::hash<std::string_view>()(name)); }

}  // namespace

[[gnu::hot]] std::string_view PerfValue::Text() const noexcept {
  const auto* text = reinterpret_cast<const char*>(bytes_.data());
  return {text, strnlen(text, bytes_.size())};
}

PerfData::PerfData(std::span<const std::byte> memory) : memory_(memory) {
  if (memory.size() < sizeof(Prologue) || Load<Prologue>(memory, 0).magic != kMagic) {
    throw std::runtime_error("not PerfData");
  }
  const auto prologue = Load<Prologue>(memory, 0);
  if (prologue.major_version != 2 || (prologue.little_endian != 0) != (std::endian::native == std::endian::little)) {
    throw std::runtime_error("PerfData of an unknown version or of another byte order");
  }
  next_entry_ = prologue.first_entry;
  IndexNewEntries();
}

void PerfData::MoveTo(std::span<const std::byte> memory) {
  const std::scoped_lock lock(mutex_);
  memory_ = memory;
}

void PerfData::IndexNewEntries() const {
  const std::int32_t entries = Load<Prologue>(memory_, 0).entries;
  if (indexed_ >= entries) return;
  // Nothing changes if one of them is damaged.
  std::vector<Place> added;
  std::int32_t count = indexed_;
  std::size_t offset = next_entry_;
  for (; count < entries; ++count) {
    const auto header = Load<EntryHeader>(memory_, offset);
    // The JVM counts an entry just before it fills it in, and writes the offset of its data last.
    if (header.data_offset == 0 && count + 1 == entries) break;
    if (const std::optional<Entry> entry = EntryAt(memory_, offset))
      added.push_back({HashOf(entry->name), static_cast<std::uint32_t>(offset)});
    offset += header.length;
  }
  if (count == indexed_) return;
  index_.insert(index_.end(), added.begin(), added.end());
  std::ranges::sort(index_, {}, [](const Place& place) { return std::pair(place.hash_of_name, place.offset); });
  indexed_ = count;
  next_entry_ = offset;
}

std::optional<PerfValue> PerfData::Find(std::string_view name, bool is_text) const {
  const std::scoped_lock lock(mutex_);
  IndexNewEntries();
  // Only a made-up file has more of one hash, and each may take a search of all its bytes.
  constexpr int kMostAlike = 3;
  const auto alike = std::ranges::equal_range(index_, HashOf(name), {}, &Place::hash_of_name);
  for (const Place& place : std::span(alike.begin(), std::min<std::size_t>(alike.size(), kMostAlike))) {
    const std::optional<Entry> entry = EntryAt(memory_, place.offset);
    if (entry && entry->name == name) return entry->is_text == is_text ? std::optional(entry->value) : std::nullopt;
  }
  return std::nullopt;
}

std::optional<std::int64_t> PerfData::Long(std::string_view name) const {
  const std::optional<PerfValue> value = FindLong(name);
  return value ? std::optional(value->Long()) : std::nullopt;
}

std::string_view PerfData::Text(std::string_view name) const {
  const std::optional<PerfValue> value = FindText(name);
  return value ? value->Text() : std::string_view();
}

std::optional<double> PerfData::Seconds(std::string_view name) const {
  const std::optional<std::int64_t> ticks = Long(name);
  const std::int64_t frequency = Long("sun.os.hrt.frequency").value_or(0);
  if (!ticks || frequency <= 0) return std::nullopt;
  return static_cast<double>(*ticks) / static_cast<double>(frequency);
}

}  // namespace jvm_exporter
