#include "hooks/rules/object_name.h"

#include <gtest/gtest.h>

#include "hooks/rules/value.h"

namespace jvm_exporter {
namespace {

TEST(ObjectName, SelectsWhatJavasDoes) {
  const ObjectName name(R"(kafka.log:type=Log,name="a,\"b\*",path=[1]\x)");
  for (const char* pattern : {"", "*:*", "kafka.*:*", "kafka?log:*,type=Log", "*:type=L*,*", R"(*:name="a,*",*)",
                              R"(*:path=[1]\*,*)", R"(kafka.log:path=[1]\x,name="a,\"b\*",type=Log)"}) {
    EXPECT_TRUE(ObjectName(pattern).Selects(name)) << pattern;
  }
  for (const char* pattern :
       {":*", "kafka:*", "*:type=Log", "*:type=log,*", "*:name=a*,*", "*:other=*,*", R"(*:name="a,\*",*)"}) {
    EXPECT_FALSE(ObjectName(pattern).Selects(name)) << pattern;
  }
  EXPECT_TRUE(ObjectName("a:b=1,c=").IsSameAs(ObjectName("a:c=,b=1")));
  EXPECT_FALSE(ObjectName("a:b=1,*").IsSameAs(ObjectName("a:b=1")));
}

TEST(ObjectName, RefusesWhatIsNone) {
  for (const char* text :
       {"kafka.*", "a:", "a:b", "a:=1", "a:b=1,", "a:b=1,b=2", "a:b=\"1", "a:b=\"1\"x", "a:b=1:2", "a:b=\"\\"}) {
    EXPECT_THROW(ObjectName{text}, std::invalid_argument) << text;
  }
}

TEST(Numbers, AreWrittenAndReadAsInJava) {
  const std::pair<double, const char*> cases[] = {
      {0, "0.0"},     {-0.0, "-0.0"},         {100, "100.0"},         {0.001, "0.001"},
      {1e7, "1.0E7"}, {9999999, "9999999.0"}, {-1.25e-7, "-1.25E-7"}, {-HUGE_VAL, "-Infinity"}};
  for (const auto& [number, text] : cases) {
    EXPECT_EQ((Value{Value::Kind::kDouble, number}.ToString()), text);
    EXPECT_EQ(ParseJavaDouble(text), number);
  }
  const std::pair<const char*, double> readable[] = {{" +1f\n", 1}, {".5", 0.5},         {"5.", 5},
                                                     {"0x1p4", 16}, {"1e999", HUGE_VAL}, {"1e-999", 0}};
  for (const auto& [text, number] : readable) EXPECT_EQ(ParseJavaDouble(text), number) << text;
  for (const char* text : {"", "-", ".", "--1", "nan", "inf", "0x10", "1,5", "1 2", "true", "d"}) {
    EXPECT_EQ(ParseJavaDouble(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace jvm_exporter
