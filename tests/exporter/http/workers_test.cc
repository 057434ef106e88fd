#include "exporter/http/workers.h"

#include <gmock/gmock.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <atomic>
#include <list>
#include <thread>

#include "hooks/process/clocks.h"
#include "tests/support/process_use.h"
#include "tests/support/wait.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;
using enum ClientOpening;

TEST(CpuBudget, AllowsABurstAndThenItsShare) {
  CpuBudget budget(5, 200ms);
  const auto start = CpuBudget::Clock::now();
  auto now = start;
  std::chrono::milliseconds worked{};
  // A client that asks again as soon as it may.
  for (; now < start + 60s; worked += 1ms) {
    now = std::max(now, budget.opens()) + 1ms;
    budget.Charge(1ms, now);
    if (worked < 200ms) {
      ASSERT_LE(budget.opens(), now);
    }
  }
  EXPECT_NEAR(worked / 1.0ms, 60'000 / 5.0 + 200, 5);
}

TEST(ClientOpening, IsJudgedByWhetherAWorkerWouldWait) {
  const std::pair<std::string, ClientOpening> cases[] = {{"GET /metrics HTTP/1.1\r\nHost: a\r\n", kUnfinished},
                                                         {"GET /metrics HTTP/1.1\r\n\r\n", kRequest},
                                                         {"GET /metrics HTTP/1.1\n\n", kRequest},
                                                         {"GET /\x01", kRequest},
                                                         {std::string(kMaxHeadSize, 'G'), kRequest},
                                                         {"GET /-/healthy HTTP/1.1\r\n", kUnfinished},
                                                         {"HEAD /-/ready?a HTTP/1.1\r\n\r\n", kProbe},
                                                         {"GET /-/healthy/../../metrics HTTP/1.1\r\n\r\n", kRequest},
                                                         {std::string("\x16\3\1\0\2a", 6), kUnfinished},
                                                         {std::string("\x16\3\1\0\2ab", 7), kTlsHello}};
  for (const auto& [bytes, opening] : cases) EXPECT_EQ(JudgeOpening(bytes, true), opening) << bytes;
}

/// Workers with no timeout of civetweb's behind them. A client's first byte is its request, which is echoed: 'w' after
/// the client has sent a second, and 'c' after 300 ms of CPU time.
class SomeWorkers : public testing::Test {
 protected:
  void Serve(const Descriptor& socket) {
    char request = 0;
    const bool came = read(socket.get(), &request, 1) == 1;
    workers_.Engage();
    if (!came) return;
    ++begun_;
    char unused = 0;
    if (request == 'w' && read(socket.get(), &unused, 1) != 1) return;
    for (const auto start = ThreadCpuTime(); request == 'c' && ThreadCpuTime() - start < 300ms;) {
    }
    send(socket.get(), &request, 1, MSG_NOSIGNAL);
  }

  const Descriptor& Connect(ClientOpening opening, std::string_view request) {
    std::array<int, 2> ends{};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    send(ends[0], request.data(), request.size(), 0);
    workers_.Submit(Descriptor(ends[1]), opening);
    return clients_.emplace_back(ends[0]);
  }

  /// The answer; 0 if the client was cut off.
  char Await(const Descriptor& client) {
    WaitUntil("an answer", [&] {
      if (IsReadable(alarm_.descriptor())) {
        alarm_.Silence();
        workers_.Dispatch();
      }
      return IsReadable(client.get());
    });
    char answer = 0;
    recv(client.get(), &answer, 1, 0);
    return answer;
  }

  static bool IsReadable(int descriptor) {
    pollfd watched{descriptor, POLLIN};
    return poll(&watched, 1, 0) == 1;
  }

  Alarm alarm_;
  CpuBudget probe_budget_{20, 50ms};
  std::atomic<std::size_t> begun_ = 0;
  Workers workers_{[this](Descriptor socket, bool /*is_tls*/) { Serve(socket); }, alarm_, probe_budget_};
  /// Last, so that no worker is left waiting for one.
  std::list<Descriptor> clients_;
};

TEST_F(SomeWorkers, AnswerAHealthCheckAheadOfAllWhoWaitAndRefuseNobody) {
  for (int i = 0; i < 200; ++i) Connect(kRequest, "w");
  WaitUntil("every worker to be busy", [&] { return begun_ == Workers::kFew; });
  EXPECT_EQ(Await(Connect(kProbe, "p")), 'p');
  EXPECT_EQ(begun_, Workers::kFew + 1);
  clients_.pop_back();
  for (const Descriptor& client : clients_) {
    send(client.get(), "w", 1, MSG_NOSIGNAL);
    ASSERT_EQ(Await(client), 'w');
  }
}

TEST_F(SomeWorkers, CutOffTlsClientsThatHangOnlyToMakeRoom) {
  workers_.AllowMany();
  const Descriptor& answering = Connect(kTlsHello, "w");
  WaitUntil("its request to be read", [&] { return begun_ == 1; });
  for (int i = 0; i < 50; ++i) Connect(kTlsHello, "");
  EXPECT_EQ(Await(Connect(kTlsHello, "s")), 's');
  EXPECT_EQ(Await(*std::next(clients_.begin())), 0);
  EXPECT_FALSE(IsReadable(answering.get()));
}

TEST_F(SomeWorkers, RestAfterHardWork) {
  const auto start = Workers::Clock::now();
  // The first is answered just before it is charged, so the second may slip past it.
  for (const char* request : {"c", "c", "c"}) EXPECT_EQ(Await(Connect(kRequest, request)), 'c');
  // Three pieces of work, and five times the first less the burst. A slow machine can only add to that.
  EXPECT_GE(Workers::Clock::now() - start, 300ms + 5 * (300ms - 200ms) + 300ms);
}

TEST_F(SomeWorkers, ComeAsTheyAreNeededAndGoAgain) {
  workers_.AllowMany();
  const auto threads = [] { return ThreadsNamed(getpid(), "jvmexp-http"); };
  WaitUntil("the first", [&] { return threads() == 1; });
  for (int i = 0; i < 40; ++i) Connect(kRequest, "w");
  WaitUntil("every worker to be busy", [&] { return begun_ == Workers::kMany; });
  EXPECT_EQ(threads(), Workers::kMany);
  clients_.clear();
  WaitUntil("all but one to end", [&] { return threads() == 1; });
  for (int i = 0; i < 2; ++i) Connect(kRequest, "w");
  EXPECT_EQ(Await(Connect(kRequest, "s")), 's');
}

}  // namespace
}  // namespace jvm_exporter::test
