#include <charconv>

#include "exporter/config/scalars.h"
#include "exporter/config/sections.h"
#include "hooks/rules/compiled_rule.h"

namespace jvm_exporter {
namespace {

constexpr std::int64_t kMostRules = 5'000;
constexpr std::int64_t kMostItems = 1'000;

Declared<double> Factor() {
  const auto parse = [](const std::string& text) {
    if (const std::optional<double> number = ParseJavaDouble(text)) return *number;
    throw std::invalid_argument(Quoted(text) + " is no number: write one as in 0.001");
  };
  const auto write = [](double number) { return Value{Value::Kind::kDouble, number}.ToString(); };
  return Scalar<double>({.words = "a number", .may_be_number = true}, parse, write);
}

/// A number, a switch or a text, by how it is written.
Declared<Value> AnyValue() {
  const auto read = [](const Setting& at, Value& value) {
    value = {.text = at.Text()};
    if (at.quoted()) return;
    const std::string& text = value.text;
    std::int64_t whole = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
    const std::string word = LowerCase(text);
    if (error == std::errc() && end == text.data() + text.size()) {
      value = {Value::Kind::kWhole, static_cast<double>(whole), whole};
    } else if (const std::optional<double> number = ParseJavaDouble(text)) {
      value = {Value::Kind::kDouble, *number};
    } else if (word == "true" || word == "yes" || word == "on" || word == "false" || word == "no" || word == "off") {
      value = {Value::Kind::kBoolean, ParseSwitch(text) ? 1. : 0.};
    }
  };
  return {{.kind = Shape::Kind::kEither,
           .words = "a number, a switch or text",
           .parts = {VerbatimText().shape, OnOrOff().shape}},
          read,
          [](const Value& value) { return YAML::Node(value.ToString()); }};
}

void CheckRule(const Setting& at, const Rule& rule) {
  if (at.kind() == YamlNode::Kind::kNull) at.Fail("the rule is empty: write {} for one that takes everything");
  if (rule.name == "") at.Warn("it can give no sample, since its name is empty");
  if (rule.name && !rule.pattern) at.Fail("a rule with a name needs a pattern: add one");
  if ((rule.help || rule.labels) && !rule.name) at.Fail("a rule with help or labels needs a name: add one");
  const MBeanOptions options;
  try {
    const CompiledRule compiled(rule, options);
    if (!compiled.defect().empty()) at.Warn("it can give no sample, since " + Printable(compiled.defect()));
  } catch (const std::invalid_argument& error) {
    at.At("pattern").Fail(error.what());
  }
}

}  // namespace

Declared<std::vector<Rule>> RuleList() {
  using T = Rule;
  const auto text = Optional(VerbatimText());
  const auto if_on = ShownUnless(OnOrOff(), std::logical_not());
  const Declared<T> rule = Keys<T>({
      Key<T>("pattern", &T::pattern, text, "A Java regular expression, to be found in the attribute's text."),
      Key<T>("name", &T::name, text, "The family. Here and below, `$1` and `${name}` are the pattern's groups."),
      Key<T>("labels", &T::labels, Optional(MapOf(VerbatimText(), "text for each label")),
             "One that is empty is left out."),
      Key<T>("help", &T::help, text, "The family's help."),
      Key<T>("type", &T::type, VerbatimText(), "`GAUGE` or `COUNTER`, in capitals. Anything else is untyped."),
      Key<T>("value", &T::value, text, "A number in place of the attribute's own. A text gives no sample without it."),
      Key<T>("valueFactor", &T::value_factor, ShownUnless(Factor(), [](double factor) { return factor == 1; }),
             "Multiplies any value but a boolean."),
      Key<T>("attrNameSnakeCase", &T::snake_case, if_on, "The rule sees `RequestCount` as `request_count`."),
      Key<T>("cache", &T::cache, if_on, "The rule sees `<cache>` in place of the value. It saves nothing here."),
  });
  return ListOf(Checked(rule, CheckRule), kMostRules);
}

Declared<std::vector<Customizer>> CustomizerList() {
  using T = Customizer;
  using Filter = T::Filter;
  using Extra = T::ExtraMetric;
  const auto filter = Keys<Filter>({
      Key<Filter>("domain", &Filter::domain, AnyText(), "Exactly.", Presence::kRequired),
      Key<Filter>("properties", &Filter::properties, MapOf(VerbatimText(), "text for each key"), "Some of the bean's."),
  });
  const auto extra = Keys<Extra>({
      Key<Extra>("name", &Extra::name, AnyText(), "The attribute's.", Presence::kRequired),
      Key<Extra>("value", &Extra::value, AnyValue(), "It never changes.", Presence::kRequired),
      Key<Extra>("description", &Extra::description, Optional(VerbatimText()), "For the default help."),
  });
  return ListOf(Keys<T>({
                    Key<T>("mbeanFilter", &T::filter, filter, "Which beans it is for.", Presence::kRequired),
                    Key<T>("attributesAsLabels", &T::attributes_as_labels, ListOf(AnyText(), kMostItems),
                           "Attributes that become labels of all the bean's series."),
                    Key<T>("extraMetrics", &T::extra_metrics, ListOf(extra, kMostItems),
                           "More attributes, which go through the rules."),
                }),
                kMostItems);
}

}  // namespace jvm_exporter
