#include "exporter/http/client.h"

#include <gmock/gmock.h>
#include <sys/socket.h>

#include <thread>

#include "exporter/http/port_claim.h"
#include "tests/support/http_client.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;

TEST(ReplyHead, HasTheFinalStatusAndHowLongToWait) {
  // 1994-11-06 08:49:07, by `date -d @784111747`.
  const WallTime now(784'111'747s);
  const auto wait = [now](const std::string& value) {
    return ParseReplyHead("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.0 503 No\r\nretry-AFTER: " + value + "\r\n\r\n", now)
        ->retry_after;
  };
  EXPECT_EQ(wait("7"), 7s);
  EXPECT_EQ(wait("Sun, 06 Nov 1994 08:49:37 GMT"), 30s);
  EXPECT_EQ(wait("Sat, 05 Nov 1994 08:49:37 GMT"), 0s);
  EXPECT_EQ(wait("99999999999"), 1h);
  EXPECT_EQ(wait("soon"), 0s);
  EXPECT_EQ(ParseReplyHead("HTTP/1.1 202\r\n\r\nbody", now)->status, 202);
  EXPECT_FALSE(ParseReplyHead("HTTP/1.1 200 OK\r\n", now));
  EXPECT_THROW(ParseReplyHead("SSH-2.0", now), std::runtime_error);
}

TEST(HttpClient, HearsARefusalThatComesBeforeTheBodyIsSent) {
  const ReservedPort port;
  port.Occupy();
  const std::jthread server([&port] {
    const Descriptor client(accept(port.socket(), nullptr, nullptr));
    char first = 0;
    recv(client.get(), &first, 1, 0);
    const std::string_view reply = "HTTP/1.1 413 Too Large\r\n\r\n";
    send(client.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
  });
  const HttpClient::Upload upload{"PUT", ParseUrl("http://" + port.address() + "/a"), "text/plain",
                                  std::string(32 << 20, 'x')};
  EXPECT_EQ(HttpClient().Send(upload, {}, {}, [] { return false; }).status, 413);
}

TEST(PortWait, StartsItsMinuteAnewWhenTheOtherApplicationComesBack) {
  const PortWait::Clock::time_point start;
  PortWait wait;
  wait.NoteBusy(false);
  EXPECT_FALSE(wait.NoteFree(start));
  EXPECT_FALSE(wait.NoteFree(start + 59s));
  wait.NoteBusy(false);
  EXPECT_FALSE(wait.NoteFree(start + 70s));
  EXPECT_TRUE(wait.NoteFree(start + 130s));
  wait.NoteBusy(true);
  EXPECT_TRUE(wait.NoteFree(start + 131s));
}

}  // namespace
}  // namespace jvm_exporter::test
