#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "tests/support/http_client.h"

namespace jvm_exporter::test {

/// An HTTP server on loopback that keeps what it is sent, and answers as it is told.
class Receiver {
 public:
  struct Received {
    std::string head, body;
    std::chrono::steady_clock::time_point time;
  };

  /// In turn, and the last for good. Each is a status with any headers, as in "503 No\r\nRetry-After: 2"; or empty,
  /// to keep the connection open and say nothing.
  explicit Receiver(std::vector<std::string> answers = {"200 OK"});
  ~Receiver();
  Receiver(const Receiver&) = delete;
  Receiver& operator=(const Receiver&) = delete;

  [[nodiscard]] std::string address() const { return port_.address(); }
  /// All so far, once there are at least that many.
  [[nodiscard]] std::vector<Received> Await(std::size_t count) const;

 private:
  void Serve(const std::vector<std::string>& answers);

  ReservedPort port_;
  mutable std::mutex mutex_;
  std::vector<Received> received_;
  std::thread thread_;
};

}  // namespace jvm_exporter::test
