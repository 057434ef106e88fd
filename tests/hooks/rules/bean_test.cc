// From a rule file and a bean's values to series. The expected names are those that jmx_exporter 1.6 and 0.20 give.

#include "hooks/rules/bean.h"

#include <gmock/gmock.h>

#include <random>

#include "tests/support/configs.h"
#include "tests/support/scrape.h"

namespace jvm_exporter::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using Lines = std::vector<std::string>;

Value Whole(std::int64_t whole) { return {Value::Kind::kWhole, static_cast<double>(whole), whole}; }
Value Real(double number) { return {Value::Kind::kDouble, number}; }
Value Text(std::string text) { return {.text = std::move(text)}; }

class Desk {
 public:
  explicit Desk(const std::string& file, const Lines& attributes = {"Value"}, SeriesTable::Options naming = {})
      : options_(ParseConfig(file).mbeans), naming_(std::move(naming)), bean_("app:type=T,name=N", book_) {
    auto described = std::make_shared<Attributes>();
    for (const std::string& name : attributes) described->push_back({name, "java.lang.Object", name});
    bean_.Describe(described);
  }

  /// One value for each attribute. Each series comes as its type, name, labels and value.
  Lines Pass(const std::vector<Value>& values) {
    failures_.BeginPass();
    book_.rules.BeginPass();
    std::vector<Finding> findings;
    for (const auto& request : bean_.requests())
      findings.push_back({.attribute = request.attribute, .value = values.at(request.attribute)});
    bean_.Update(findings);
    const auto prepared = book_.table.Publish();
    Lines lines;
    for (const auto& list : prepared->families) {
      for (std::size_t i = 0, begin = 0; i < list->ends.size(); begin = list->ends[i++]) {
        lines.push_back(std::string(TypeName(list->type)) + " " + list->name + "{" +
                        list->labels.substr(begin, list->ends[i] - begin) + "} " +
                        Real(prepared->values.at(lines.size())).ToString());
      }
    }
    return lines;
  }

  [[nodiscard]] std::set<std::string> Culprits() const {
    return Scrape(failures_).ValuesOf("jvm_exporter_mbean_failure_info", "culprit");
  }

 private:
  MBeanOptions options_;
  SeriesTable::Options naming_;
  Failures failures_;
  Rulebook book_{options_, naming_, failures_};
  Bean bean_;
};

TEST(Rule, GivesThePeersNameTypeAndValue) {
  const std::pair<std::string, Lines> cases[] = {
      {"{}", {R"(untyped app_T_HTTPReq2xxCount_A{name="N"} 5.0)"}},
      {"{attrNameSnakeCase: true}", {R"(untyped app_T_httpreq2xx_count_a{name="N"} 5.0)"}},
      {"{pattern: H, name: b_total, type: GAUGE}", {"gauge b{} 5.0"}},
      {"{pattern: H, name: x_count, type: COUNTER}", {"counter x_count_total{} 5.0"}},
      {"{pattern: H, name: x_info_created_total, type: counter}", {"untyped x{} 5.0"}},
      {"{pattern: H, name: _total}", {"untyped total{} 5.0"}},
      {"{pattern: H, name: '1 é-:b'}", {"untyped _1_:b{} 5.0"}},
      {"{pattern: '(.+)<type', name: $10}", {"untyped p0{} 5.0"}},
      {R"({pattern: '=(?<it>N)(x)?', name: 'a${it}', labels: {'b:c': '\$$1', empty: $2, $2: gone}})",
       {R"(untyped aN{b_c="$N"} 5.0)"}},
      {"{pattern: ': (.*)', name: a, labels: {text: $1}, cache: true}", {R"(untyped a{text="<cache>"} 5.0)"}},
      {"{pattern: ': (.*)', name: a, value: ' $1e1d', valueFactor: 0.5}", {"untyped a{} 25.0"}},
      {"{pattern: H, name: a, value: five}, {}", {}},
      {"{pattern: 'H(x)?', name: $1}, {}", {}},
  };
  for (const auto& [rules, expected] : cases) {
    EXPECT_EQ(Desk("rules: [" + rules + "]", {"HTTPReq2xxCount_A"}).Pass({Whole(5)}), expected) << rules;
  }
}

TEST(Rule, ScalesNoBooleanAndTakesATextOnlyWithAValue) {
  Desk desk("rules: [{pattern: 'C: on', name: c, value: 1}, {pattern: '>([AB])', name: $1, valueFactor: 2}]",
            {"A", "B", "C"});
  EXPECT_THAT(desk.Pass({{Value::Kind::kBoolean, 1}, Text("42"), Text("on")}),
              ElementsAre("untyped A{} 1.0", "untyped c{} 1.0"));
  EXPECT_THAT(desk.Pass({Whole(1), Whole(2), Text("off")}), ElementsAre("untyped A{} 2.0", "untyped B{} 4.0"));
}

TEST(Family, OfMixedTypesIsUntypedAndTellsEqualLabelsApartByTheirOrigin) {
  Desk desk("rules: [{pattern: '>A', name: x, type: GAUGE}, {pattern: '>B: 1', name: x_total, type: COUNTER}]",
            {"A", "B"});
  EXPECT_THAT(desk.Pass({Whole(1), Whole(1)}), ElementsAre(R"(untyped x{_objectname="app<type=T, name=N><>A"} 1.0)",
                                                           R"(untyped x{_objectname="app<type=T, name=N><>B"} 1.0)"));
  EXPECT_THAT(desk.Pass({Whole(3), Whole(2)}), ElementsAre("gauge x{} 3.0"));
}

TEST(Family, HasTheOldNamesTooIfTheyAreAskedFor) {
  Desk desk(
      "inferCounterTypeFromName: true\nrules: [{pattern: '>A', name: a_count, type: COUNTER}, {pattern: '>B', name: "
      "b_info},"
      "{pattern: '>C', name: c_total}]",
      {"A", "B", "C"}, {.legacy_names = true});
  EXPECT_THAT(desk.Pass({Whole(1), Whole(2), Whole(3)}),
              UnorderedElementsAre("counter a_count_total{} 1.0", "untyped a_count{} 1.0", "untyped b{} 2.0",
                                   "untyped b_info{} 2.0", "counter c_total{} 3.0"));
}

TEST(Rule, ThatIsBadLosesItsOwnSamplesAndIsNamed) {
  const std::pair<std::string, std::string> cases[] = {
      {"{pattern: '>A', name: $1}", "rules[0]"},
      {"{pattern: '>A', name: 'a$'}", "rules[0]"},
      {"{pattern: '>A', name: a, labels: {a-b: 1, a_b: 2}}", "rules[0]"},
      {"{pattern: '>A', name: a, type: COUNTER}", "a_total"},
      {"{pattern: '>A', name: ours_total}", "ours"},
  };
  for (const auto& [rule, culprit] : cases) {
    Desk desk("rules: [" + rule + ", {pattern: '>B', name: b}]", {"A", "B"}, {.taken_names = {"ours"}});
    for (int pass = 0; pass < 2; ++pass) {
      EXPECT_THAT(desk.Pass({Whole(-1), Whole(2)}), ElementsAre("untyped b{} 2.0")) << rule;
      EXPECT_THAT(desk.Culprits(), ElementsAre(culprit)) << rule;
    }
  }
}

TEST(Rule, WhosePatternTakesTooLongGivesNothingToALaterRule) {
  Desk desk(R"(rules: [{pattern: '>(a+)+\1b', name: a}, {}])", {std::string(60, 'a') + "cb", "B"});
  EXPECT_THAT(desk.Pass({Whole(1), Whole(2)}), ElementsAre(R"(untyped app_T_B{name="N"} 2.0)"));
  EXPECT_THAT(desk.Culprits(), ElementsAre("rules[0]"));
}

TEST(Table, ThatIsFullTakesASeriesOnceThereIsRoom) {
  Desk desk("rules: [{pattern: '>(.): 1', name: $1}]", {"A", "B"}, {.most_series = 1});
  EXPECT_THAT(desk.Pass({Whole(1), Whole(1)}), ElementsAre("untyped A{} 1.0"));
  EXPECT_THAT(desk.Culprits(), ElementsAre("rules"));
  EXPECT_THAT(desk.Pass({Whole(0), Whole(1)}), ElementsAre("untyped B{} 1.0"));
  EXPECT_THAT(desk.Culprits(), IsEmpty());
}

TEST(Bean, ThatRemembersGivesWhatANewOneGives) {
  const Lines patterns = {R"(: (\d+))", R"(: (\d+)$)", R"(: ([1-5])\.)", "Value(.*)",
                          "(V)alue: -", "(Va)(?!.*E)", "(N)aN",          ": (true|on)",
                          "(x)",        R"(><>(\w+))", "(.+)<",          R"((\d)\1)"};
  const std::vector<Value> values = {Whole(0),   Whole(7),  Whole(11),  Whole(12), Whole(-3),
                                     Real(1.5),  Real(6.5), Real(1e20), Real(NAN), {Value::Kind::kBoolean, 1},
                                     Text("on"), Text("7"), Text("x")};
  std::mt19937 random(1);
  const auto any = [&](const auto& all) { return all[random() % all.size()]; };
  std::size_t series = 0;
  for (int file = 0; file < 60; ++file) {
    std::string rules = "rules:\n";
    for (int i = 0; i < 3; ++i) {
      rules += "- {pattern: '" + any(patterns) + "', name: r" + std::to_string(i) +
               any(Lines{"", ", value: $1", ", value: 2", ", labels: {a: $1}", ", labels: {a: $0}", ", cache: true"}) +
               "}\n";
    }
    Desk old(rules);
    for (int pass = 0; pass < 20; ++pass) {
      const Value value = any(values);
      const Lines fresh = Desk(rules).Pass({value});
      ASSERT_EQ(old.Pass({value}), fresh) << rules << value.ToString();
      series += fresh.size();
    }
  }
  EXPECT_GT(series, 300);
}

}  // namespace
}  // namespace jvm_exporter::test
