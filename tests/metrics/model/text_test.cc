#include "metrics/model/text.h"

#include <gtest/gtest.h>

namespace jvm_exporter {
namespace {

TEST(ValidText, KeepsValidText) { EXPECT_EQ(ValidText("a \"b\"\n\U0001F600"), "a \"b\"\n\U0001F600"); }

TEST(ValidText, ReplacesNulAndBrokenSequences) {
  EXPECT_EQ(ValidText(std::string_view("a\0b", 3)), "a\uFFFDb");
  EXPECT_EQ(ValidText("a\xff!"), "a\uFFFD!");
  EXPECT_EQ(ValidText("cut \xf0\x9f"), "cut \uFFFD");
}

}  // namespace
}  // namespace jvm_exporter
