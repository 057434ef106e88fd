#include "hooks/rules/bean.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace jvm_exporter {
namespace {

/// Whether the type promises a value that is no composite or table. Beans do mislead about which.
bool IsPlain(std::string_view type) {
  constexpr auto kPlain = std::to_array<std::string_view>(
      {"long", "int", "double", "float", "boolean", "short", "byte", "java.lang.Long", "java.lang.Integer",
       "java.lang.Double", "java.lang.Float", "java.lang.Boolean", "java.lang.Short", "java.lang.Byte",
       "java.lang.String", "javax.management.ObjectName"});
  return std::ranges::find(kPlain, type) != kPlain.end();
}

std::string KeyOf(const Value& value, Hold hold) {
  std::string key = value.ToString();
  if (hold == Hold::kSameShape) std::ranges::replace_if(key, [](char c) { return c >= '1' && c <= '9'; }, '0');
  return key;
}

/// By what it points to.
struct ByPlace {
  using Key = std::pair<std::int32_t, const Nesting*>;

  bool operator()(const Key& one, const Key& other) const {
    if (one.first != other.first) return one.first < other.first;
    return other.second != nullptr && (one.second == nullptr || *one.second < *other.second);
  }
};

}  // namespace

Place Bean::PlaceOf(std::int32_t attribute, const Nesting* nesting) {
  if (!parsed_) parsed_ = std::make_unique<ObjectName>(name_);
  return {*parsed_, attributes_->at(attribute), nesting};
}

void Bean::Describe(std::shared_ptr<const Attributes> attributes) {
  leaves_.clear();
  requests_.clear();
  attributes_ = std::move(attributes);
  parsed_ = std::make_unique<ObjectName>(name_);
  customizer_ = book_.selection.CustomizerOf(*parsed_);
  bool has_any = false;
  for (std::int32_t i = 0; i < std::ssize(*attributes_); ++i) {
    const auto& [name, type, description, is_superseded] = (*attributes_)[i];
    if (is_superseded || !book_.selection.Has(*parsed_, name)) continue;
    has_any = true;
    const bool makes_label = customizer_ != nullptr && std::ranges::count(customizer_->attributes_as_labels, name) != 0;
    const bool is_wanted = book_.explanation != nullptr || !IsPlain(type) || book_.rules.Wants(PlaceOf(i, nullptr));
    if (makes_label || (is_wanted && !type.starts_with('['))) requests_.push_back({i, makes_label});
  }
  parsed_.reset();
  if (!has_any) customizer_ = nullptr;
  if (customizer_ == nullptr) return;
  auto extended = std::make_shared<Attributes>(*attributes_);
  for (const Customizer::ExtraMetric& extra : customizer_->extra_metrics) {
    extended->push_back({extra.name, "", extra.description});
  }
  attributes_ = std::move(extended);
}

void Bean::Customize(std::vector<Finding>& findings) {
  Properties labels;
  for (const Finding& finding : findings) {
    if (finding.what != Finding::What::kLabel) continue;
    labels.emplace_back(attributes_->at(finding.attribute).name, finding.value.text);
  }
  if (labels != labels_) leaves_.clear();
  labels_ = std::move(labels);
  auto index = static_cast<std::int32_t>(attributes_->size() - customizer_->extra_metrics.size());
  for (const Customizer::ExtraMetric& extra : customizer_->extra_metrics) {
    findings.push_back({.attribute = index++, .value = extra.value});
  }
}

void Bean::Update(std::vector<Finding>& findings) {
  if (customizer_ != nullptr) Customize(findings);
  // Values nearly always come as they did last time. From the first that does not, the rest are looked up.
  std::size_t next = 0;
  std::map<ByPlace::Key, Leaf, ByPlace> displaced;
  for (const Finding& finding : findings) {
    if (finding.what != Finding::What::kValue) {
      TakeOther(finding);
      continue;
    }
    const Nesting* nesting = finding.nesting.get();
    const Leaf* expected = next < leaves_.size() ? &leaves_[next] : nullptr;
    if (expected == nullptr || expected->attribute != finding.attribute ||
        (expected->nesting ? nesting == nullptr || *expected->nesting != *nesting : nesting != nullptr)) {
      for (; leaves_.size() > next; leaves_.pop_back()) {
        const ByPlace::Key key(leaves_.back().attribute, leaves_.back().nesting.get());
        displaced.try_emplace(key, std::move(leaves_.back()));
      }
      auto known = displaced.extract({finding.attribute, nesting});
      leaves_.push_back(known ? std::move(known.mapped())
                              : Leaf{.attribute = finding.attribute, .nesting = finding.nesting});
    }
    Refresh(leaves_[next++], finding.value);
  }
  leaves_.resize(next);
  if (book_.explanation != nullptr) ExplainWhatGaveNothing(findings);
  parsed_.reset();
}

void Bean::TakeOther(const Finding& finding) {
  if (finding.what == Finding::What::kUnsupported && book_.options.exclude_unsupported &&
      book_.explanation == nullptr) {
    Drop(finding.attribute);
  } else if (finding.what == Finding::What::kError) {
    book_.failures.Note(Failure::kThrew, name_,
                        "reading " + attributes_->at(finding.attribute).name + " threw " + finding.value.text);
  }
}

void Bean::Drop(std::int32_t attribute) {
  std::erase_if(requests_, [&](const Request& one) { return one.attribute == attribute && !one.makes_label; });
}

void Bean::Refresh(Leaf& leaf, const Value& value) {
  const bool holds = leaf.hold == Hold::kAnyPrimitive
                         ? value.is_primitive()
                         : leaf.hold != Hold::kNone && leaf.kind == value.kind && leaf.key == KeyOf(value, leaf.hold);
  if (!holds) Decide(leaf, value);
  if (leaf.defect) book_.failures.Note(Failure::kRule, leaf.defect->first, leaf.defect->second);
  if (!leaf.row || leaf.has_own_number) return;
  leaf.row->value = value.kind == Value::Kind::kBoolean ? value.number : value.number * leaf.factor;
}

void Bean::Decide(Leaf& leaf, const Value& value) {
  const Place place = PlaceOf(leaf.attribute, leaf.nesting.get());
  const bool is_text = value.kind == Value::Kind::kText;
  const bool can_give = !is_text || book_.rules.takes_texts() || book_.explanation != nullptr;
  Decision decision = can_give ? book_.rules.Decide(place, value, labels_) : Decision{.hold = Hold::kSameText};
  const bool is_ordinary = value.is_primitive() || (is_text && value.text.find_first_of("<>") == std::string::npos);
  if (leaf.hold == Hold::kNone && !decision.rule && is_ordinary && !leaf.nesting && !book_.rules.Wants(place)) {
    if (book_.explanation == nullptr) Drop(leaf.attribute);
  }
  leaf.hold = decision.hold;
  leaf.kind = value.kind;
  leaf.key = leaf.hold == Hold::kAnyPrimitive ? "" : KeyOf(value, leaf.hold);
  leaf.has_own_number = decision.number.has_value();
  leaf.factor = decision.rule ? book_.rules.rule(*decision.rule).value_factor : 1;
  leaf.defect.reset();
  if (!decision.defect.empty()) {
    leaf.defect =
        std::make_unique<std::pair<std::string, std::string>>(NameOfRule(decision.rule.value_or(0)), decision.defect);
  }

  const auto identity = [](const RuleSample& one) { return std::tie(one.name, one.type, one.labels, one.origin); };
  if (leaf.row && (!decision.sample || identity(leaf.row->sample) != identity(*decision.sample))) leaf.row.reset();
  if (decision.sample && !leaf.row && book_.table.is_full()) {
    book_.failures.Note(Failure::kLimit, "rules", "they make over 500,000 series, so the rest is dropped: narrow them");
    leaf.hold = Hold::kNone;
  } else if (decision.sample && !leaf.row) {
    leaf.row = book_.table.Add(std::move(*decision.sample));
  }
  if (leaf.row && decision.number) leaf.row->value = *decision.number * leaf.factor;
  if (book_.explanation != nullptr)
    book_.explanation->Add(place.Head(false) + value.ToString(), decision, leaf.row.get());
}

void Bean::ExplainWhatGaveNothing(std::span<const Finding> findings) {
  std::map<std::int32_t, const Finding*> last;
  for (const Finding& finding : findings) last[finding.attribute] = &finding;
  for (const Request& request : requests_) {
    const Finding* finding = last[request.attribute];
    if (finding != nullptr && finding->what == Finding::What::kValue) continue;
    book_.explanation->AddNothing(PlaceOf(request.attribute, nullptr).Head(false),
                                  finding != nullptr && finding->what == Finding::What::kError
                                      ? "the getter threw " + finding->value.text
                                      : "it has no value, or none that is a number or a text");
  }
}

}  // namespace jvm_exporter
