#include "metrics/incidents/blame.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

constexpr std::size_t kLongestName = 200;
constexpr std::size_t kLongestWord = 32;

constexpr std::string_view kJdkPackages[] = {"java.", "javax.", "jdk.", "sun.", "com.sun."};
constexpr std::string_view kLibraryPackages[] = {
    "jakarta.",       "org.apache.",    "org.eclipse.", "org.springframework.",
    "org.hibernate.", "org.slf4j.",     "org.jboss.",   "org.codehaus.",
    "com.google.",    "com.fasterxml.", "ch.qos.",      "io.netty.",
    "io.undertow.",   "io.micrometer.", "io.grpc.",     "reactor.",
    "kotlin.",        "kotlinx.",       "scala.",       "groovy.",
    "clojure."};

constexpr std::pair<std::string_view, std::string_view> kPrimitives[] = {
    {"B", "byte"}, {"C", "char"}, {"D", "double"}, {"F", "float"},
    {"I", "int"},  {"J", "long"}, {"S", "short"},  {"Z", "boolean"}};

bool IsIn(std::span<const std::string_view> packages, std::string_view class_name) {
  return std::ranges::any_of(packages, [&](std::string_view package) { return class_name.starts_with(package); });
}

/// A lambda's own class only passes the call on to the method that has its body.
bool IsPlumbing(const Frame* frame) { return IsOfTheJdk(frame->class_name) || frame->class_name.ends_with("$$Lambda"); }

}  // namespace

bool IsOfTheJdk(std::string_view class_name) { return IsIn(kJdkPackages, class_name); }

std::string Blame::Text() const {
  if (place == nullptr) return "";
  return " at " + place->Text() + (caller != nullptr ? ", called from " + caller->Text() : "");
}

Blame BlameIn(std::span<const Frame* const> stack) {
  const auto place = std::ranges::find_if_not(stack, IsPlumbing);
  if (place == stack.end()) return {.place = stack.empty() ? nullptr : stack.front()};
  const auto caller = std::find_if(place, stack.end(), [&](const Frame* frame) {
    return frame->class_name != (*place)->class_name && !IsPlumbing(frame) &&
           !IsIn(kLibraryPackages, frame->class_name);
  });
  return {*place, caller != stack.end() ? *caller : nullptr};
}

Blame BlameIn(const Stack& stack) {
  std::vector<const Frame*> frames;
  frames.reserve(stack.size());
  for (const Frame& frame : stack) frames.push_back(&frame);
  return BlameIn(frames);
}

Suspect SuspectAt(std::string_view kind, const std::string& lead, Stack stack) {
  const Blame blame = BlameIn(stack);
  Suspect suspect{kind, lead + blame.Text()};
  if (blame.place != nullptr) suspect.place = *blame.place;
  suspect.stack = std::move(stack);
  return suspect;
}

std::string LeadingWord(std::string_view thread_name) {
  const auto is_letter = [](unsigned char c) { return c >= 0x80 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); };
  const auto* start = std::ranges::find_if(thread_name, is_letter);
  const std::string_view word(start, std::find_if_not(start, thread_name.end(), is_letter));
  return word.empty() ? "other" : ValidText(word.substr(0, kLongestWord));
}

std::string JavaName(std::string_view signature) {
  const std::size_t dimensions = std::min(signature.find_first_not_of('['), signature.size());
  std::string_view element = signature.substr(dimensions);
  const auto* primitive = std::ranges::find(kPrimitives, element, [](const auto& pair) { return pair.first; });
  if (element.ends_with(';')) {
    element = element.substr(1, element.size() - 2);
  } else if (dimensions > 0 && primitive != std::end(kPrimitives)) {
    element = primitive->second;
  }
  constexpr std::string_view kLambda = "$$Lambda";
  if (const std::size_t at = element.find(kLambda); at != std::string_view::npos) {
    element = element.substr(0, at + kLambda.size());
  }
  std::string name = ValidText(element.substr(0, std::min({element.find(".0x"), element.find("+0x"), kLongestName})));
  std::ranges::replace(name, '/', '.');
  for (std::size_t i = 0; i < dimensions; ++i) name += "[]";
  return name;
}

}  // namespace jvm_exporter
