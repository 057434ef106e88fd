#include "exporter/http/web_server.h"

#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <array>
#include <list>
#include <optional>

#include "tests/support/fixed_subject.h"
#include "tests/support/http_client.h"
#include "tests/support/process.h"
#include "tests/support/process_use.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

bool Answers(const std::string& host, const WebServer& server) {
  const std::string url = "http://" + ListenAddress{host, server.port()}.ToString() + "/-/healthy";
  return RunCommand({"curl", "--noproxy", "*", "--globoff", "--fail", url}).status == 0;
}

TEST(WebServer, ListensOnlyWhereItIsTold) {
  const FixedSubject subject;
  EXPECT_TRUE(Answers("127.0.0.1", WebServer({.listen = {"localhost", 0}}, subject)));
  const WebServer everywhere({.listen = {"", 0}}, subject);
  EXPECT_TRUE(Answers("127.0.0.1", everywhere));
  if (ReadFile("/proc/net/if_inet6").find(" lo\n") == std::string::npos) GTEST_SKIP() << "no IPv6 loopback";
  EXPECT_TRUE(Answers("::1", everywhere));

  const ReservedPort port;
  const WebServer six({.listen = {"::1", port.number()}}, subject);
  EXPECT_TRUE(Answers("::1", six));
  EXPECT_FALSE(Answers("127.0.0.1", six));
}

/// Makes socket() fail for this thread and those that it starts, as it does under a kernel built without IPv6.
void TakeAwayIpv6() {
  auto steps = std::to_array<sock_filter>({
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_socket, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
      BPF_JUMP(BPF_JMP | BPF_JEQ, AF_INET6, 0, 1),
      BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EAFNOSUPPORT),
      BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
  });
  const sock_fprog program{steps.size(), steps.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
  ASSERT_EQ(socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0), -1);
}

TEST(WebServer, ABarePortWorksWithoutIpv6) {
  std::thread([] {
    TakeAwayIpv6();
    const FixedSubject subject;
    EXPECT_EQ(Get(WebServer({.listen = {"", 0}}, subject).port(), "/metrics").status, 200);
  }).join();
}

TEST(WebServer, NamesAnAddressThatItCanNeverHave) {
  const FixedSubject subject;
  // The resolver refuses the first without asking anyone. The second is reserved for documentation.
  for (const ListenAddress& address : {ListenAddress{"no such:host", 1}, ListenAddress{"2001:db8::1", 1}}) {
    EXPECT_THAT([&] { WebServer({.listen = address}, subject); },
                testing::ThrowsMessage<std::exception>(StartsWith("cannot listen on " + address.ToString() + ": ")));
  }
}

TEST(WebServer, FailsOnABusyPortOrStopsRetryingWhenDestroyed) {
  const FixedSubject subject;
  const WebServer first(OnAnyPort(), subject);
  const WebConfig same{.listen = {"127.0.0.1", first.port()}};
  EXPECT_THAT([&] { WebServer(same, subject, BusyPort::kFail); },
              testing::ThrowsMessage<std::exception>(HasSubstr("already in use")));
  testing::internal::CaptureStderr();
  EXPECT_EQ(WebServer(same, subject).port(), 0);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr(same.listen.ToString()));
}

// Had the scrape waited for these to time out, they could not finish afterwards.
TEST(WebServer, AnswersAheadOfSilentAndTricklingClients) {
  const FixedSubject subject;
  const WebServer server(OnAnyPort(), subject);
  std::list<Connection> silent;
  std::list<Connection> trickling;
  for (int i = 0; i < 12; ++i) {
    silent.emplace_back(server.port());
    trickling.emplace_back(server.port()).Send("GET /met");
  }
  EXPECT_EQ(Get(server.port(), "/metrics").status, 200);
  for (const Connection& client : silent) client.Send("GET /met");
  trickling.splice(trickling.end(), silent);
  for (const char byte : std::string_view("rics HTTP/1.1\r\n\r\n")) {
    for (const Connection& client : trickling) client.Send({&byte, 1});
  }
  for (const Connection& client : trickling) EXPECT_THAT(client.ReadAll(), StartsWith("HTTP/1.1 200"));
}

TEST(WebServer, HoldsABoundedNumberOfDescriptorsAndNoneForLong) {
  constexpr std::ptrdiff_t kClients = 200;
  const FixedSubject subject;
  const WebServer server(OnAnyPort(), subject);
  const std::ptrdiff_t with_clients = OpenDescriptors(getpid()) + kClients;
  std::list<Connection> clients;
  for (int i = 0; i < kClients; ++i) clients.emplace_back(server.port()).Send("G");
  EXPECT_EQ(Get(server.port(), "/metrics").status, 200);
  // One more for the scrape, which the server may not have closed yet.
  EXPECT_LE(OpenDescriptors(getpid()) - with_clients, Lobby::kCapacity + 1);
  WaitUntil("the server to give up on them", [&] { return OpenDescriptors(getpid()) == with_clients; });
}

TEST(WebServer, LeavesNothingBehindThoughAClientIsConnected) {
  const FixedSubject subject;
  const std::ptrdiff_t before = OpenDescriptors(getpid());
  std::optional<WebServer> server(std::in_place, OnAnyPort(), subject);
  const Connection client(server->port());
  client.Send("GET /");
  EXPECT_EQ(Get(server->port(), "/metrics").status, 200);
  server.reset();
  EXPECT_EQ(OpenDescriptors(getpid()), before + 1);
}

}  // namespace
}  // namespace jvm_exporter::test
