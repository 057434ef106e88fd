#include "tests/support/receiver.h"

#include <sys/socket.h>

#include <array>
#include <optional>
#include <utility>

#include "hooks/source/descriptor.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

std::optional<Receiver::Received> ReadRequest(int socket) {
  const std::string length = "Content-Length: ";
  std::string bytes;
  std::array<char, 65536> piece{};
  for (ssize_t size = 0; (size = read(socket, piece.data(), piece.size())) > 0;) {
    const std::size_t end = bytes.append(piece.data(), size).find("\r\n\r\n");
    if (end != bytes.npos && bytes.size() - end - 4 == std::stoul(bytes.substr(bytes.find(length) + length.size(), 12)))
      return {{bytes.substr(0, end + 2), bytes.substr(end + 4), std::chrono::steady_clock::now()}};
  }
  return std::nullopt;
}

}  // namespace

Receiver::Receiver(std::vector<std::string> answers) {
  listen(port_.socket(), 16);
  thread_ = std::thread([this, all = std::move(answers)] { Serve(all); });
}

Receiver::~Receiver() {
  shutdown(port_.socket(), SHUT_RDWR);
  thread_.join();
}

void Receiver::Serve(const std::vector<std::string>& answers) {
  std::vector<Descriptor> left_waiting;
  for (Descriptor client; (client = Descriptor(accept4(port_.socket(), nullptr, nullptr, SOCK_CLOEXEC)));) {
    std::optional<Received> request = ReadRequest(client.get());
    if (!request) continue;
    const std::scoped_lock lock(mutex_);
    const std::string& answer = answers[std::min(received_.size(), answers.size() - 1)];
    received_.push_back(*std::move(request));
    const std::string reply = "HTTP/1.1 " + answer + "\r\nContent-Length: 0\r\n\r\n";
    if (answer.empty()) {
      left_waiting.push_back(std::move(client));
    } else {
      send(client.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
    }
  }
}

std::vector<Receiver::Received> Receiver::Await(std::size_t count) const {
  std::vector<Received> all;
  WaitUntil(std::to_string(count) + " requests", [&] {
    const std::scoped_lock lock(mutex_);
    return (all = received_).size() >= count;
  });
  return all;
}

}  // namespace jvm_exporter::test
