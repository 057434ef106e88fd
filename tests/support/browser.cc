#include "tests/support/browser.h"

#include <gtest/gtest.h>

#include <iostream>
#include <stdexcept>

#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using nlohmann::json;

std::string PathOf(const std::string& program) {
  const std::string line = RunCommand({"sh", "-c", "command -v " + program}).out;
  return line.substr(0, line.find('\n'));
}

std::string DriverOf(Engine engine) { return engine == Engine::kChromium ? "chromedriver" : "geckodriver"; }

json Capabilities(Engine engine, int width, const ReservedPort& dead_proxy) {
  // Neither browser sends what is for loopback to a proxy.
  json wanted = {
      {"acceptInsecureCerts", true},
      {"proxy", {{"proxyType", "manual"}, {"httpProxy", dead_proxy.address()}, {"sslProxy", dead_proxy.address()}}}};
  if (engine == Engine::kFirefox) {
    wanted["moz:firefoxOptions"] = {{"args", {"-headless", "-width", std::to_string(width)}},
                                    {"prefs", {{"network.dns.disabled", true}}}};
  } else {
    wanted["goog:chromeOptions"] = {
        {"args",
         {"--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--remote-debugging-pipe",
          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"}},
        {"mobileEmulation",
         {{"deviceMetrics", {{"width", width}, {"height", 600}, {"mobile", false}, {"touch", false}}}}}};
  }
  return {{"capabilities", {{"alwaysMatch", wanted}}}};
}

}  // namespace

bool Browser::CanDrive(Engine engine) { return !PathOf(DriverOf(engine)).empty(); }

Browser::Browser(const std::string& url, Engine engine, int width) {
  Strings command = {DriverOf(engine), "--port=" + std::to_string(port_.number())};
  if (engine == Engine::kFirefox)
    command.insert(command.end(), {"--websocket-port=0", "--binary", PathOf("firefox-esr")});
  driver_.emplace(command, Strings{"HOME=" + home_.path().string(), "TMPDIR=" + home_.path().string()});
  WaitUntil("the driver", [this] { return Connection(port_.number()).connected(); });
  session_ = "/" + Send("", Capabilities(engine, width, dead_proxy_)).at("sessionId").get<std::string>();
  Send("/url", {{"url", url}});
}

Browser::~Browser() {
  try {
    if (testing::Test::HasFailure() || std::uncaught_exceptions() > 0)
      std::cerr << "The page:\n" << Run("return document.body.innerText").get<std::string>() << '\n';
    Send("", json::object(), "DELETE");
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
}

json Browser::Send(const std::string& path, const json& body, const std::string& method) const {
  const Finished curl = RunCommand({"curl", "--silent", "--noproxy", "*", "--request", method, "--json", body.dump(),
                                    "http://" + port_.address() + "/session" + session_ + path});
  json value = json::parse(curl.out).at("value");
  if (value.is_object() && value.contains("error"))
    throw std::runtime_error(path + ": " + value.dump() + driver_->Stderr());
  return value;
}

json Browser::Run(const std::string& script) const {
  return Send("/execute/sync", {{"script", "const $ = (selector) => document.querySelector(selector); " + script},
                                {"args", json::array()}});
}

std::string Browser::Text(const std::string& selector) const {
  return Run("return [...document.querySelectorAll(" + json(selector).dump() +
             ")].map((one) => one.textContent).join('\\n')");
}

std::string Browser::Await(const std::string& selector, const std::string& part) const {
  std::string text;
  WaitUntil(selector + " to have " + part, [&] { return (text = Text(selector)).find(part) != text.npos; });
  return text;
}

void Browser::AwaitRefresh() const {
  Run("performance.clearResourceTimings()");
  // The second begins only once the first is on the screen.
  WaitUntil("two refreshes", [this] {
    return Run("return performance.getEntriesByType('resource').filter(({name}) => "
               "name.includes('/metrics')).length") >= 2;
  });
}

json Browser::Find(const std::string& selector) const {
  return Send("/element", {{"using", "css selector"}, {"value", selector}});
}

void Browser::Type(const std::string& selector, const std::string& keys) const {
  Send("/element/" + Find(selector).front().get<std::string>() + "/value", {{"text", keys}});
}

void Browser::Mouse(const json& actions) const {
  Send("/actions", {{"actions", json::array({{{"type", "pointer"}, {"id", "mouse"}, {"actions", actions}}})}});
}

void Browser::Press(const std::string& selector) const {
  Run("$(" + json(selector).dump() + ").scrollIntoView({block: 'center'})");
  Mouse(json::array({{{"type", "pointerMove"}, {"origin", Find(selector)}, {"x", 0}, {"y", 0}},
                     {{"type", "pointerDown"}, {"button", 0}}}));
}

void Browser::Release() const { Mouse(json::array({{{"type", "pointerUp"}, {"button", 0}}})); }

}  // namespace jvm_exporter::test
