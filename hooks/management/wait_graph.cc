#include "hooks/management/wait_graph.h"

#include <vector>

namespace jvm_exporter {

WaitGraph StuckWaits(WaitGraph graph) {
  std::multimap<std::int64_t, std::int64_t> waiters_by_owner;
  std::vector<std::int64_t> freed;
  for (const auto& [thread, wait] : graph) {
    if (wait.owner == thread || !graph.contains(wait.owner)) {
      freed.push_back(thread);
    } else {
      waiters_by_owner.emplace(wait.owner, thread);
    }
  }
  // Whoever waits for a thread that will go on will go on too.
  while (!freed.empty()) {
    const auto [first, last] = waiters_by_owner.equal_range(freed.back());
    graph.erase(freed.back());
    freed.pop_back();
    for (auto waiter = first; waiter != last; ++waiter) freed.push_back(waiter->second);
  }
  return graph;
}

}  // namespace jvm_exporter
