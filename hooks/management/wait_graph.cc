#include "hooks/management/wait_graph.h"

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

std::vector<std::int64_t> CycleMembers(const WaitGraph& stuck) {
  std::vector<std::int64_t> members;
  std::map<std::int64_t, std::int64_t> reached_from;
  for (const auto& [start, wait] : stuck) {
    if (reached_from.contains(start)) continue;
    std::int64_t thread = start;
    while (reached_from.emplace(thread, start).second) thread = stuck.at(thread).owner;
    // A walk that ends on an earlier one leads into a cycle that is known.
    if (reached_from.at(thread) != start) continue;
    members.push_back(thread);
    for (std::int64_t next = stuck.at(thread).owner; next != thread; next = stuck.at(next).owner)
      members.push_back(next);
  }
  return members;
}

}  // namespace jvm_exporter
