#include "exporter/config/setting.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "exporter/config/expansion.h"
#include "exporter/config/wording.h"
#include "metrics/model/text.h"

namespace jvm_exporter {
namespace {

using Kind = YamlNode::Kind;

constexpr std::size_t kMaxText = 4096;
constexpr std::size_t kMaxMerged = 4;

constexpr std::size_t kMaxWarnings = 20;

bool SoundsLikeSecurity(std::string_view key) {
  constexpr auto kWords = std::to_array({"auth", "pass", "user", "login", "cred", "secret", "token", "hash", "secur",
                                         "tls", "ssl", "cert", "store", "trust", "cipher", "https", "listen"});
  std::string lower = LowerCase(key);
  if (lower.starts_with("httpserver.")) lower.erase(0, lower.find('.'));
  return std::ranges::any_of(kWords, [&](const char* word) { return lower.find(word) != std::string::npos; });
}

/// Aliases can make a small file a huge tree, so each node is looked at once.
bool HasSecurityKey(const YamlNode& top) {
  std::set<const YamlNode*> seen;
  for (std::vector open{&top}; !open.empty();) {
    const YamlNode& node = *open.back();
    open.pop_back();
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      if (node.kind == Kind::kMap && i % 2 == 0 && SoundsLikeSecurity(node.children[i]->text)) return true;
      if (seen.insert(node.children[i]).second) open.push_back(node.children[i]);
    }
  }
  return false;
}

}  // namespace

std::string Setting::Located(const std::string& problem) const {
  return file_->string() + ":" + std::to_string(line_) + ": " + (place_.empty() ? "" : place_ + ": ") + problem;
}

void Setting::Fail(const std::string& problem) const { throw ConfigError(Located(problem)); }

void Setting::Warn(const std::string& problem) const {
  if (warnings_ == nullptr) Fail(problem);
  if (warnings_->size() < kMaxWarnings) warnings_->push_back(Located("warning: " + problem));
}

void Setting::Overlook(const std::string& problem) const {
  // A rule's label that has slipped out of `labels` is often called `user`.
  const bool is_label = place_.starts_with("rules[") && kind() == Kind::kScalar;
  if (!is_label && (SoundsLikeSecurity(place_) || HasSecurityKey(*node_))) Fail(problem);
  Warn(problem);
}

std::string Setting::Verbatim() const {
  if (kind() == Kind::kList || kind() == Kind::kMap) Fail("write one value here, not a list or keys");
  if (ValidText(node_->text) != node_->text) Fail("the value is not UTF-8: save the file as UTF-8");
  return kind() == Kind::kNull ? "" : Expanded();
}

Setting Setting::Expanding() const {
  Setting expanding = *this;
  expanding.expands_ = true;
  return expanding;
}

std::string Setting::Expanded() const {
  return expands_ ? Try([this] { return ExpandVariables(node_->text); }) : node_->text;
}

Setting Setting::Child(const YamlNode& node, int line, const std::string& step) const {
  Setting child(*file_, node, warnings_);
  child.line_ = line;
  // A key itself has no step, and stays as it is written.
  child.expands_ = expands_ && !step.empty();
  child.place_ = place_ + (place_.empty() || step.empty() || step.starts_with('[') ? "" : ".") + step;
  return child;
}

std::string Setting::Text() const {
  const std::string text = Expanded();
  return Line(std::string_view(text).substr(0, text.find_last_not_of('\n') + 1));
}

std::string Setting::Word() const { return Line(Trimmed(Expanded())); }

std::string Setting::Line(std::string_view text) const {
  if (kind() == Kind::kList || kind() == Kind::kMap) Fail("write one value here, not a list or keys");
  if (std::max(node_->text.size(), text.size()) > kMaxText) Fail("the value is longer than 4096 bytes: shorten it");
  if (text.empty()) Fail("the value is missing: write one, or remove the key");
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' && c != '\t'; })) {
    Fail("the value has a line break or a control character: write it on one line");
  }
  if (ValidText(text) != text) Fail("the value is not UTF-8: save the file as UTF-8");
  return std::string(text);
}

std::filesystem::path Setting::Path() const { return std::filesystem::absolute(file_->parent_path() / Text()); }

std::vector<Setting> Setting::Items(std::size_t most) const {
  if (kind() == Kind::kScalar) return {*this};
  if (kind() == Kind::kNull) Fail("the list is missing: write [] for an empty one, or remove the key for the default");
  if (kind() == Kind::kMap) Fail("write a list here: start each item with '- '");
  if (node_->children.size() > most) {
    Fail("the list has " + std::to_string(node_->children.size()) + " items: keep at most " + std::to_string(most));
  }
  std::vector<Setting> items;
  items.reserve(node_->children.size());
  for (const YamlNode* item : node_->children) {
    items.push_back(Child(*item, item->line, "[" + std::to_string(items.size()) + "]"));
  }
  return items;
}

std::vector<Setting> Setting::OwnEntries() const {
  if (kind() != Kind::kMap && kind() != Kind::kNull) Fail("write 'key: value' here, with a space after the colon");
  std::vector<Setting> entries;
  std::map<std::string, int> lines;
  for (std::size_t i = 0; i + 1 < node_->children.size(); i += 2) {
    const YamlNode& key = *node_->children[i];
    const Setting key_itself = Child(key, key.line, "");
    if (key.kind != Kind::kScalar)
      key_itself.Fail("a key is not plain text: write 'key: value', or fill in the template");
    const std::string name = key_itself.Text();
    // Without its space a colon joins the value, which may be a password, to the key.
    const std::string shown = name.substr(0, name.find(':'));
    Setting& entry = entries.emplace_back(Child(*node_->children[i + 1], key.line, Printable(shown)));
    if (shown != name && !key.quoted && entry.kind() == Kind::kNull) entry.Fail("write a space after the colon");
    entry.name_ = name;
    if (const auto [first, is_new] = lines.emplace(name, key.line); !is_new) {
      entry.Overlook("this key is already on line " + std::to_string(first->second) + ": keep one of them");
      entries.erase(std::ranges::find(entries, name, &Setting::name_));
    }
  }
  return entries;
}

std::vector<Setting> Setting::Entries() const {
  std::vector<Setting> entries = OwnEntries();
  const auto merge = std::ranges::find(entries, "<<", &Setting::name_);
  if (merge == entries.end()) return entries;
  const std::vector<Setting> bases = merge->kind() == Kind::kList ? merge->Items(kMaxMerged) : std::vector{*merge};
  entries.erase(merge);
  std::set<std::string> names;
  for (const Setting& entry : entries) names.insert(entry.name_);
  for (Setting base : bases) {
    base.place_ = place_;
    for (Setting& entry : base.OwnEntries()) {
      if (entry.name_ == "<<") entry.Fail("a map that is merged into another cannot have '<<' itself: write it out");
      if (names.insert(entry.name_).second) entries.push_back(std::move(entry));
    }
  }
  return entries;
}

Setting Setting::At(std::string_view key) const {
  const std::vector<Setting> entries = Entries();
  return entries.at(std::ranges::find(entries, key, &Setting::name_) - entries.begin());
}

void Setting::ReadKeys(const std::vector<Key>& keys) const {
  const std::vector<Setting> entries = Entries();
  for (const Setting& entry : entries) {
    const auto key = std::ranges::find(keys, entry.name_, &Key::name);
    if (key == keys.end()) {
      std::vector<std::string_view> known(keys.size());
      std::ranges::transform(keys, known.begin(), &Key::name);
      entry.Overlook("unknown key: " + Suggestion(entry.name_, known));
      continue;
    }
    key->read(entry);
  }
  for (const Key& key : keys) {
    if (key.required && std::ranges::find(entries, key.name, &Setting::name_) == entries.end()) {
      Fail("the key '" + std::string(key.name) + "' is missing: add it");
    }
  }
}

}  // namespace jvm_exporter
