#include "exporter/config/yaml_tree.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "exporter/config/wording.h"

namespace jvm_exporter {
namespace {

using Kind = YamlNode::Kind;

constexpr std::size_t kMaxDepth = 16;
constexpr std::size_t kMaxNodes = 20'000;
/// yaml-cpp stops returning false from HandleNextDocument on some malformed input.
constexpr int kMaxDocuments = 8;

class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::deque<YamlNode>& nodes) : nodes_(nodes) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (++documents_ > kMaxDocuments) throw YamlError(mark.line + 1, "this is not YAML: write lines of 'key: value'");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!open_.empty()) Close(Add(Kind::kNull, mark), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto named = anchors_.find(anchor);
    if (named == anchors_.end()) throw YamlError(mark.line + 1, "this alias is inside its own anchor: remove it");
    Count(mark);
    open_.back().first->children.push_back(named->second);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    YamlNode& node = Add(Kind::kScalar, mark);
    node.text = value;
    node.quoted = tag == "!";
    Close(node, anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.emplace_back(&Add(Kind::kList, mark), anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.emplace_back(&Add(Kind::kMap, mark), anchor);
  }
  void OnSequenceEnd() override { OnMapEnd(); }
  void OnMapEnd() override {
    Close(*open_.back().first, open_.back().second);
    open_.pop_back();
  }

  /// Throws YAML::Exception or YamlError.
  void Build(const std::string& text) {
    std::istringstream input(text);
    for (YAML::Parser parser(input); parser.HandleNextDocument(*this);) {
    }
  }

  /// The line of the last node that was begun.
  [[nodiscard]] int line() const { return nodes_.empty() ? 1 : nodes_.back().line; }

 private:
  void Count(const YAML::Mark& mark) {
    if (++count_ > kMaxNodes) throw YamlError(mark.line + 1, "the file has too many values: keep at most 20000");
  }

  YamlNode& Add(Kind kind, const YAML::Mark& mark) {
    Count(mark);
    if (open_.size() > kMaxDepth) throw YamlError(mark.line + 1, "this is nested more deeply than any setting is");
    if (open_.empty() && !nodes_.empty()) {
      throw YamlError(mark.line + 1, "a second YAML document starts here: remove '---', or indent all top keys alike");
    }
    YamlNode& node = nodes_.emplace_back(YamlNode{kind, mark.line + 1});
    if (!open_.empty()) open_.back().first->children.push_back(&node);
    return node;
  }

  void Close(const YamlNode& node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = &node;
  }

  std::deque<YamlNode>& nodes_;
  std::vector<std::pair<YamlNode*, YAML::anchor_t>> open_;
  std::map<YAML::anchor_t, const YamlNode*> anchors_;
  std::size_t count_ = 0;
  int documents_ = 0;
};

/// yaml-cpp reads ahead over all open brackets before it reports the first, at hundreds of bytes each.
void RefuseEndlessBrackets(const std::string& text) {
  std::size_t open = 0;
  for (const char c : text) {
    if ((c == ']' || c == '}') && open > 0) --open;
    if ((c == '[' || c == '{') && ++open > kMaxNodes) throw YamlError(1, "the file has more than 20000 open brackets");
  }
}

/// yaml-cpp notices a quote that is never closed, and has taken in every key after it, only if the last line is not
/// empty. So it is asked again with one that is not, in bytes that do for each of YAML's encodings.
bool EndsInsideQuotes(const std::string& text) {
  std::deque<YamlNode> unused;
  try {
    TreeBuilder(unused).Build(text + "####");
  } catch (const YAML::Exception& error) {
    return error.msg == YAML::ErrorMsg::EOF_IN_SCALAR;
  } catch (const YamlError&) {
    return false;
  }
  return false;
}

/// Throws if a line up to `last` has one of the slips that yaml-cpp reports only as an illegal value or token.
void BlameSlip(const std::string& text, int last) {
  std::istringstream lines(text);
  std::string line;
  for (int number = 1; number <= last && std::getline(lines, line); ++number) {
    const std::size_t content = line.find_first_not_of(" \t\r");
    if (content == std::string::npos || line[content] == '#') continue;
    if (line.find('\t') < content) throw YamlError(number, "a tab indents this line: use spaces");
    if (line.starts_with("```")) throw YamlError(number, "this is a Markdown fence: remove the line");
    if (line.find(kNoBreakSpace) < line.find('#'))
      throw YamlError(number, "this has a no-break space: type a plain one");
  }
}

}  // namespace

YamlTree::YamlTree(std::string text) {
  // YAML allows CR alone to end lines. yaml-cpp would take such a file for one comment if it starts with one.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  RefuseEndlessBrackets(text);
  TreeBuilder builder(nodes_);
  try {
    builder.Build(text);
  } catch (const YAML::Exception& error) {
    const int line = error.mark.is_null() ? builder.line() : error.mark.line + 1;
    BlameSlip(text, line + 1);
    // What follows a colon in yaml-cpp's message is a piece of the file, which may be secret.
    throw YamlError(line, "this is not valid YAML (" + error.msg.substr(0, error.msg.find(':')) +
                              "): check the indentation, quotes and brackets here and just above");
  }
  if (nodes_.empty()) nodes_.emplace_back();
  // The last node of all may be the empty value of a key that took in the rest of the file.
  const auto last = std::ranges::find(nodes_.rbegin(), nodes_.rend(), Kind::kScalar, &YamlNode::kind);
  if (last != nodes_.rend() && EndsInsideQuotes(text)) {
    throw YamlError(last->line, "this value runs on to the end of the file: close its quote on the same line");
  }
}

}  // namespace jvm_exporter
