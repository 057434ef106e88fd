#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "exporter/config/shape.h"

// Editors read YAML by the rules of 1.1 or of 1.2, and see a number or a boolean where the exporter sees text. So the
// schema takes each in either form, and leaves to check-config the ranges of durations and the rules that span keys.

namespace jvm_exporter {

using Json = nlohmann::ordered_json;

inline Json JsonSchemaOf(const Shape& shape);

inline void DescribeKeys(const Shape& shape, Json& schema) {
  schema["type"] = {"object", "null"};
  for (const Shape& key : shape.parts) {
    schema["properties"][key.name] = JsonSchemaOf(key);
    if (!key.required) continue;
    schema["required"].push_back(key.name);
    schema["type"] = "object";
  }
  schema["additionalProperties"] = false;
}

inline Json JsonSchemaOf(const Shape& shape) {
  using enum Shape::Kind;
  Json schema = Json::object();
  const bool is_scalar = shape.parts.empty();
  if (!shape.help.empty() || (is_scalar && !shape.name.empty())) {
    const std::string remedy = is_scalar ? "Write " + shape.words + "." : "";
    schema["description"] = shape.help + (shape.help.empty() || remedy.empty() ? "" : " ") + remedy;
  }
  switch (shape.kind) {
    case kText:
      schema["type"] = shape.pattern.empty() ? Json{"string", "number", "boolean"}
                       : shape.may_be_number ? Json{"string", "integer"}
                                             : Json("string");
      break;
    case kSwitch:
      schema["type"] = {"boolean", "string"};
      break;
    case kCount:
      schema.update({{"type", {"integer", "string"}}, {"minimum", shape.least}, {"maximum", shape.most}});
      break;
    case kList: {
      const Json item = JsonSchemaOf(shape.parts[0]);
      const Json list = {{"type", "array"}, {"items", item}, {"minItems", shape.least}, {"maxItems", shape.most}};
      schema.update(shape.parts[0].kind == kKeys ? list : Json{{"anyOf", {list, item}}});
      break;
    }
    case kMap:
      schema.update({{"type", "object"}, {"additionalProperties", JsonSchemaOf(shape.parts[0])}});
      break;
    case kKeys:
      DescribeKeys(shape, schema);
      break;
    case kAnything:
      break;
    case kEither:
      for (const Shape& part : shape.parts) {
        Json one = JsonSchemaOf(part);
        one.erase("description");
        if (part.kind == kKeys) one["type"] = "object";
        schema["anyOf"].push_back(one);
      }
      break;
  }
  if (!shape.pattern.empty()) schema["pattern"] = "^ *(" + shape.pattern + ") *$";
  if (!shape.choices.empty()) schema["examples"] = shape.choices;
  return schema;
}

/// One line for each key at the top and each of its keys, which keeps the file short and its changes readable.
inline std::string Folded(const Json& json, int depth) {
  constexpr int kUnfoldedLevels = 4;
  if (!json.is_object() || depth == kUnfoldedLevels) return json.dump();
  const std::string indent = "\n" + std::string(2 * static_cast<std::size_t>(depth), ' ');
  std::string text;
  for (const auto& member : json.items()) {
    text += (text.empty() ? "{" : ",") + indent + "  " + Json(member.key()).dump() + ": " +
            Folded(member.value(), depth + 1);
  }
  return text + indent + "}";
}

inline std::string JsonSchemaText(const Shape& root) {
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"},
                 {"$comment", "Generated: build/tests/write_docs"},
                 {"title", "jvm_exporter's configuration"}};
  schema.update(JsonSchemaOf(root));
  return Folded(schema, 0) + "\n";
}

}  // namespace jvm_exporter
