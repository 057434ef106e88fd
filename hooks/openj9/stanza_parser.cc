#include "hooks/openj9/stanza_parser.h"

#include <expat.h>

#include <exception>
#include <new>
#include <utility>

namespace jvm_exporter {
namespace {

using enum Stanza::Kind;

constexpr std::string_view kRoot = "<stanzas>";
constexpr std::size_t kBytesBetweenResets = std::size_t{32} << 10;

/// Any other opening inside a stanza means that the stanza was cut short.
constexpr bool MayHold(Stanza::Kind outer, Stanza::Kind inner) {
  return (outer == kConcurrentEnd && inner == kGcOp) ||
         ((outer == kConcurrentEnd || outer == kGcOp) && inner == kHeapResize);
}

}  // namespace

StanzaParser::StanzaParser(StanzaSink& sink) : sink_(sink), expat_(XML_ParserCreate(nullptr), XML_ParserFree) {
  if (!expat_) throw std::bad_alloc();
}

void StanzaParser::Read(std::string_view bytes) {
  for (; !undecided_.empty() && !bytes.empty(); bytes.remove_prefix(1)) {
    Scan(std::exchange(undecided_, {}) + bytes.front());
  }
  Scan(bytes);
}

void StanzaParser::Interrupt() {
  if (state_ == State::kInside) Reject();
  state_ = State::kBetween;
  undecided_.clear();
}

void StanzaParser::Scan(std::string_view text) {
  for (auto opening = FindOpening(text); opening; opening = FindOpening(text, 1)) {
    Parse(text.substr(0, opening->position));
    text.remove_prefix(opening->position);
    if (!opening->kind) {
      undecided_ = text;
      return;
    }
    Open(*opening->kind);
  }
  Parse(text);
}

void StanzaParser::Reset() {
  // Thread names and arguments come in any encoding, and none is used. In Latin-1 no byte above ASCII is an error.
  XML_ParserReset(expat_.get(), "ISO-8859-1");
  XML_SetUserData(expat_.get(), this);
  // Otherwise a stanza's last bytes could lie unparsed until more came.
  XML_SetReparseDeferralEnabled(expat_.get(), XML_FALSE);
  // Otherwise each reset would cost a system call. The address is randomised.
  XML_SetHashSalt(expat_.get(), reinterpret_cast<std::uintptr_t>(expat_.get()));
  XML_Parse(expat_.get(), kRoot.data(), kRoot.size(), XML_FALSE);
  XML_SetElementHandler(expat_.get(), OnStart, OnEnd);
  fed_ = kRoot.size();
}

void StanzaParser::Open(Stanza::Kind kind) {
  if (state_ != State::kBetween && MayHold(kind_, kind)) return;
  if (state_ == State::kInside) Reject();
  // expat remembers every name that it has seen, so it also starts afresh now and then.
  if (!std::exchange(reusable_, false) || fed_ > kBytesBetweenResets) Reset();
  state_ = State::kInside;
  kind_ = kind;
  length_ = 0;
  depth_ = 0;
  end_.reset();
  packed_.clear();
  ends_.clear();
}

void StanzaParser::Parse(std::string_view text) {
  if (state_ != State::kInside || text.empty()) return;
  text = text.substr(0, kLongestStanza - length_);
  length_ += text.size();
  const std::size_t start = std::exchange(fed_, fed_ + text.size());
  const XML_Status status = XML_Parse(expat_.get(), text.data(), static_cast<int>(text.size()), XML_FALSE);
  if (end_) {
    reusable_ = status == XML_STATUS_OK && text.find_first_not_of(" \t\r\n", *end_ - start) == text.npos;
    Deliver();
  } else if (status != XML_STATUS_OK || length_ == kLongestStanza) {
    Reject();
  }
}

void StanzaParser::OnStart(void* self, const char* name, const char** attributes) noexcept {
  auto& parser = *static_cast<StanzaParser*>(self);
  if (parser.end_) return;
  ++parser.depth_;
  try {
    parser.packed_.append(name).push_back('\0');
    for (; *attributes != nullptr; ++attributes) parser.packed_.append(*attributes).push_back('\0');
    parser.ends_.push_back(parser.packed_.size());
  } catch (const std::exception&) {
    // Out of memory, beneath frames of C. The extra depth keeps the stanza from being taken for complete.
    ++parser.depth_;
    XML_StopParser(parser.expat_.get(), XML_FALSE);
  }
}

void StanzaParser::OnEnd(void* self, const char* /*name*/) noexcept {
  auto& parser = *static_cast<StanzaParser*>(self);
  if (parser.end_ || --parser.depth_ > 0) return;
  parser.end_ = XML_GetCurrentByteIndex(parser.expat_.get()) + XML_GetCurrentByteCount(parser.expat_.get());
}

void StanzaParser::Deliver() {
  state_ = State::kBetween;
  elements_.clear();
  std::size_t start = 0;
  for (const std::size_t end : ends_) {
    elements_.emplace_back(std::string_view(packed_).substr(start, end - start));
    start = end;
  }
  sink_.OnStanza({kind_, elements_});
}

void StanzaParser::Reject() {
  state_ = State::kBroken;
  sink_.OnMalformed();
}

}  // namespace jvm_exporter
