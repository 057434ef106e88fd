#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hooks/openj9/stanza.h"

struct XML_ParserStruct;

namespace jvm_exporter {

class StanzaSink {
 public:
  virtual ~StanzaSink() = default;
  /// The stanza's text lasts only for the call.
  virtual void OnStanza(const Stanza& stanza) = 0;
  virtual void OnMalformed() = 0;
};

/// Finds the stanzas in verbose GC output that comes in pieces of any size.
///
/// Each stanza is parsed from its own start tag, and all text between stanzas is passed over. So the root element may
/// be missing or repeated, an application's output may be mixed in, one broken stanza spoils no other, and memory does
/// not grow with the input. Not thread-safe.
class StanzaParser {
 public:
  /// A longer stanza is malformed. Only `initialized`, with a long class path, comes near it.
  static constexpr std::size_t kLongestStanza = std::size_t{1} << 20;

  /// `sink` must outlive this object.
  explicit StanzaParser(StanzaSink& sink);
  StanzaParser(const StanzaParser&) = delete;
  StanzaParser& operator=(const StanzaParser&) = delete;

  void Read(std::string_view bytes);

  /// Says that the next bytes, if any, do not continue the last. A stanza that is unfinished is malformed.
  void Interrupt();

 private:
  enum class State : std::uint8_t { kBetween, kInside, kBroken };

  static void OnStart(void* self, const char* name, const char** attributes) noexcept;
  static void OnEnd(void* self, const char* name) noexcept;

  void Scan(std::string_view text);
  void Reset();
  void Open(Stanza::Kind kind);
  void Parse(std::string_view text);
  void Deliver();
  void Reject();

  StanzaSink& sink_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> expat_;
  /// The end of the last piece, if it may be the beginning of an opening.
  std::string undecided_;
  State state_ = State::kBetween;
  Stanza::Kind kind_{};
  std::size_t length_ = 0;
  int depth_ = 0;
  /// The bytes that expat has had since its reset, and where among them the stanza ended, if it has.
  std::size_t fed_ = 0;
  std::optional<std::size_t> end_;
  /// Whether expat has had nothing but white space since the end of a stanza. A reset for each costs a fifth more time.
  bool reusable_ = false;
  /// The stanza's elements so far, as Element wants them, and where each ends.
  std::string packed_;
  std::vector<std::size_t> ends_;
  std::vector<Element> elements_;
};

}  // namespace jvm_exporter
