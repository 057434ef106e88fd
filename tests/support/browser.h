#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "tests/support/http_client.h"
#include "tests/support/process.h"

namespace jvm_exporter::test {

enum class Engine : std::uint8_t { kChromium, kFirefox };

/// A real browser without a screen, through WebDriver. It can reach only loopback, and trusts any certificate.
class Browser {
 public:
  explicit Browser(const std::string& url, Engine engine = Engine::kChromium, int width = 1280);
  ~Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  static bool CanDrive(Engine engine);

  /// What the body of a function returns in the page, where `$` is querySelector.
  nlohmann::json Run(const std::string& script) const;
  /// The text of all that a selector finds, a line for each.
  [[nodiscard]] std::string Text(const std::string& selector) const;
  /// Waits until that has `part` in it, and returns it.
  std::string Await(const std::string& selector, const std::string& part) const;
  /// Returns once the page has fetched and shown new figures.
  void AwaitRefresh() const;

  void Type(const std::string& selector, const std::string& keys) const;
  /// Moves the mouse to an element, and holds its button down until Release.
  void Press(const std::string& selector) const;
  void Release() const;

 private:
  [[nodiscard]] nlohmann::json Find(const std::string& selector) const;
  void Mouse(const nlohmann::json& actions) const;
  nlohmann::json Send(const std::string& path, const nlohmann::json& body, const std::string& method = "POST") const;

  TempDir home_;
  ReservedPort port_, dead_proxy_;
  std::optional<Process> driver_;
  std::string session_;
};

}  // namespace jvm_exporter::test
