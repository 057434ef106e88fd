#include <gmock/gmock.h>

#include "exporter/http/web_server.h"
#include "metrics/catalog/gc.h"
#include "metrics/catalog/runtime.h"
#include "tests/support/fixed_subject.h"
#include "tests/support/http_client.h"
#include "tests/support/process.h"
#include "tests/support/scrape.h"

namespace jvm_exporter::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::StartsWith;

class HttpRoutes : public testing::Test {
 protected:
  HttpRoutes() {
    subject_.values.Add(family::kThreadsCurrent, {}, 7);
    subject_.values.Add(family::kSafepoints, {}, 3);
    subject_.values.NewSeries(family::kGcCollection, {"Copy"}).summary = {.sample_count = 2, .sample_sum = 1};
  }

  [[nodiscard]] HttpReply Get(const std::string& target, const std::string& headers = "") const {
    return test::Get(server_.port(), target, headers);
  }
  [[nodiscard]] HttpReply Send(const std::string& request) const { return Exchange(server_.port(), request); }

  FixedSubject subject_;
  WebServer server_{OnAnyPort(), subject_};
};

TEST_F(HttpRoutes, AddsTheBuildInfoButNoLegacyNamesUnlessAsked) {
  subject_.values.Add(family::kClassesCurrent, {}, 400);
  const Scrape scrape(Get("/metrics").body);
  EXPECT_EQ(scrape.Value("jvm_exporter_build_info", {{"version", JVM_EXPORTER_VERSION}}), 1);
  EXPECT_FALSE(scrape.Has("jvm_classes_loaded"));

  const WebServer legacy({.listen = OnAnyPort().listen, .legacy_names = true}, subject_);
  EXPECT_EQ(Scrape(test::Get(legacy.port(), "/metrics?name[]=jvm_classes_loaded").body).Value("jvm_classes_loaded"),
            400);
}

TEST_F(HttpRoutes, GivesTheFormatThatIsAskedForAndSaysWhichItIs) {
  const std::vector<std::pair<std::string, bool>> wants_open_metrics = {
      // Prometheus 2.42, 3.0, 2.20, and 3.0 told to prefer text.
      {"application/openmetrics-text;version=1.0.0,application/openmetrics-text;version=0.0.1;q=0.75,"
       "text/plain;version=0.0.4;q=0.5,*/*;q=0.1",
       true},
      {"application/openmetrics-text;version=1.0.0;escaping=allow-utf-8;q=0.6,application/openmetrics-text;"
       "version=0.0.1;q=0.5,text/plain;version=1.0.0;escaping=allow-utf-8;q=0.4,text/plain;version=0.0.4;q=0.3,*/"
       "*;q=0.2",
       true},
      {"application/openmetrics-text; version=0.0.1,text/plain;version=0.0.4;q=0.5,*/*;q=0.1", true},
      {"text/plain;version=0.0.4;q=0.5,application/openmetrics-text;version=1.0.0;q=0.4,*/*;q=0.2", false},
      {"application/vnd.google.protobuf;encoding=delimited;q=0.7,application/openmetrics-text;q=0.5", true},
      {"Application/OpenMetrics-Text ; Version=\"1.0.0\" ; charset=utf-8", true},
      {"text/plain;q=0.1\r\nAccept: application/openmetrics-text", true},
      {"application/openmetrics-text;q=0", false},
      {"application/openmetrics-text;version=2.0.0", false},
      {"text/html,application/xhtml+xml,*/*;q=0.8", false},
      {"*/*", false},
      {";;,=,q=;\"", false},
      {"", false},
  };
  for (const auto& [accept, open_metrics] : wants_open_metrics) {
    const HttpReply reply = Get("/metrics", accept.empty() ? "" : "Accept: " + accept + "\r\n");
    EXPECT_THAT(reply.Header("content-type"),
                StartsWith(open_metrics ? "application/openmetrics-text; version=1.0.0" : "text/plain; version=0.0.4"))
        << accept;
    EXPECT_EQ(reply.body.ends_with("# EOF\n"), open_metrics) << accept;
  }
}

TEST_F(HttpRoutes, GzipHasOneFramingHeaderAndAWholeBody) {
  const std::string plain = Get("/metrics").body;
  const std::string absolute = "http://localhost:" + std::to_string(server_.port()) + "/metrics";
  for (const std::string& start : Strings{"GET /metrics HTTP/1.0\r\n", "GET /metrics HTTP/1.1\r\nHost: a\r\n",
                                          "GET " + absolute + " HTTP/1.1\r\nHost: a\r\nVia: 1.1 proxy\r\n"}) {
    const HttpReply reply = Send(start + "Accept-Encoding: br, GZIP;q=0.5\r\n\r\n");
    EXPECT_EQ(reply.Header("content-encoding"), "gzip") << start;
    EXPECT_EQ(reply.headers.count("content-length") + reply.headers.count("transfer-encoding"), 1);
    EXPECT_EQ(reply.Header("content-length"), std::to_string(reply.body.size()));
    EXPECT_EQ(RunCommand({"gunzip"}, reply.body).out, plain);
  }
  for (const std::string refusal : {"identity", "gzip;q=0", "*, gzip;q=0.0", "notgzip"}) {
    EXPECT_EQ(Get("/metrics", "Accept-Encoding: " + refusal + "\r\n").body, plain) << refusal;
  }
}

TEST_F(HttpRoutes, HeadHasTheHeadersOfGetAndNoBody) {
  for (const std::string path : {"/metrics", "/", "/-/healthy", "/missing"}) {
    const HttpReply head = Send("HEAD " + path + " HTTP/1.0\r\n\r\n");
    EXPECT_EQ(head.status, Get(path).status);
    EXPECT_EQ(head.headers, Get(path).headers);
    EXPECT_EQ(head.body, "");
  }
}

TEST_F(HttpRoutes, NamesSelectWholeFamilies) {
  const auto names = [this](const std::string& query) {
    const Scrape scrape(Get("/metrics?" + query).body);
    std::string all;
    for (const Series& series : scrape.all()) all += series.name + " ";
    return all;
  };
  EXPECT_EQ(names("name[]=jvm_threads_current"), "jvm_threads_current ");
  EXPECT_EQ(names("name%5B%5D=jvm_safepoints&x=1&name%5b%5d=jvm%5Fthreads_current&name[]=jvm_safepoints_total"),
            "jvm_threads_current jvm_safepoints_total ");
  EXPECT_EQ(names("name[]=jvm_gc_collection_seconds_sum"),
            "jvm_gc_collection_seconds_count jvm_gc_collection_seconds_sum ");
  EXPECT_EQ(names("name[]=jvm_threads&name[]=jvm_threads_current_sum&name[]=%"), "");
  EXPECT_EQ(names("name[]=&&=&other=jvm_threads_current"), names(""));
}

TEST_F(HttpRoutes, EventsAreJsonWithUnknownsLeftOut) {
  const WallTime time(1700000000250ms);
  subject_.jvms = {
      {{{"pid", "1"}}, {{1, time, CrossingEvent{"a\"\n\xff", "Old", "collection_usage", 9, 8}}}},
      {{{"pid", "2"}},
       {{4, time, CollectionEvent{"Copy", "System.gc()", 1500us, 20, 10}}, {5, time, CollectionEvent{"Z"}}}},
  };
  const auto read = [this](const std::string& target) {
    const char* script =
        "import json, sys, time\nall = json.load(sys.stdin)\nassert abs(all['now'] - time.time()) < 600\n"
        "for event in all['events']: print(json.dumps(event))";
    return RunCommand({"/usr/bin/python3", "-c", script}, Get(target).body).out;
  };
  const std::string first =
      R"({"sequence": 1, "time": 1700000000.25, "type": "crossing", "threshold": "a\"\n\ufffd", "pool": "Old", )"
      R"("kind": "collection_usage", "used_bytes": 9, "limit_bytes": 8, "count": 1, "labels": {"pid": "1"}})"
      "\n";
  const std::string second =
      R"x({"sequence": 4, "time": 1700000000.25, "type": "collection", "gc": "Copy", "cause": "System.gc()", )x"
      R"("pause_seconds": 0.0015, "heap_before_bytes": 20, "heap_after_bytes": 10, "labels": {"pid": "2"}})"
      "\n"
      R"({"sequence": 5, "time": 1700000000.25, "type": "collection", "gc": "Z", "labels": {"pid": "2"}})"
      "\n";
  EXPECT_EQ(read("/events"), first + second);
  EXPECT_EQ(read("/events?pid=2"), second);
  EXPECT_EQ(Get("/events").Header("content-type"), "application/json");
}

TEST_F(HttpRoutes, OnlyReadinessFollowsAStall) {
  subject_.stalled = 5s;
  EXPECT_EQ(Get("/-/ready").status, 200);
  subject_.stalled = 5001ms;
  EXPECT_EQ(Get("/-/ready").status, 503);
  EXPECT_EQ(Get("/-/healthy").status, 200);
  EXPECT_EQ(Get("/metrics").status, 200);
}

TEST_F(HttpRoutes, RefusesTheRest) {
  for (const std::string path : {"/metric", "/metrics/x", "/status/", "/status/index.html", "/../../etc/passwd"}) {
    EXPECT_EQ(Get(path).status, 404) << path;
  }
  for (const std::string method : {"POST", "PUT", "DELETE", "OPTIONS"}) {
    // The body never comes, and is not waited for.
    const HttpReply reply = Send(method + " /metrics HTTP/1.1\r\nOrigin: http://a\r\nContent-Length: 9\r\n\r\n");
    EXPECT_EQ(reply.status, 405) << method;
    EXPECT_EQ(reply.Header("allow"), "GET, HEAD");
    EXPECT_EQ(reply.Header("access-control-allow-origin"), "");
  }
  EXPECT_EQ(Send("\x16\x03\x01 a TLS hello").status, 400);
  EXPECT_EQ(Send("nonsense\r\n\r\n").status, 400);
  EXPECT_EQ(Get("/metrics", "Cookie: " + std::string(16000, 'x') + "\r\n").status, 200);
  EXPECT_THAT(Get("/metrics", "Cookie: " + std::string(17000, 'x') + "\r\n").body, HasSubstr("under 16 KiB"));
}

TEST_F(HttpRoutes, AFailedScrapeIsAnErrorAndNotTheEnd) {
  subject_.fails = true;
  EXPECT_EQ(Get("/metrics").status, 500);
  subject_.fails = false;
  EXPECT_EQ(Get("/metrics").status, 200);
}

}  // namespace
}  // namespace jvm_exporter::test
