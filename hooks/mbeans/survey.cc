#include "hooks/mbeans/survey.h"

#include <algorithm>
#include <utility>

namespace jvm_exporter {
namespace {

using namespace std::chrono_literals;

constexpr auto kSlowBean = 60ms;
constexpr auto kHungBean = 600ms;
/// The JDK's beans load many classes when they are first read.
constexpr auto kHungBeanOfTheJdk = 3s;
/// For all the slow beans of a pass together.
constexpr auto kPatience = 2s;
/// In ints of a plan, which about fill the reader's array. A description takes as much room as many findings.
constexpr std::size_t kBatchSize = 12'000;
constexpr std::size_t kWeightOfADescription = 60;

}  // namespace

Survey::Survey(Jni& jni, Crew& crew, const MBeanOptions& options, const SeriesTable::Options& naming,
               Failures& failures)
    : jni_(jni), crew_(crew), book_(options, naming, failures) {
  for (const std::string& name : options.included().value_or(std::vector<std::string>{})) {
    queries_.append(ObjectName(name).text()) += '\n';
  }
  crew_.Run(jni_, &JavaReader::Close);
}

void Survey::Discover() {
  struct Found {
    std::u16string out;
    bool is_all = false;
  };
  const auto found = std::make_shared<Found>();
  bool any_has_gone = false;
  for (bool goes_on = false; !found->is_all; goes_on = true) {
    crew_.Run(jni_, [found, goes_on, queries = queries_](JavaReader& reader) {
      found->is_all = reader.Discover(queries, goes_on, found->out);
    });
    any_has_gone = TakeChanges(Wire(found->out)) || any_has_gone;
  }
  // Its getters may have left something of their class loader on the thread.
  if (any_has_gone) crew_.Relieve();
}

bool Survey::TakeChanges(Wire wire) {
  bool any_has_gone = false;
  while (!wire.at_end()) {
    const auto [tag, number] = wire.TakeRecord();
    if (tag == '*') {
      slots_.clear();
      continue;
    }
    if (number >= std::ssize(slots_)) slots_.resize(number + 1);
    any_has_gone = std::exchange(slots_[number], nullptr) != nullptr || any_has_gone;
    if (tag != '+') continue;
    std::string name = wire.TakeText().value_or("");
    try {
      if (book_.selection.Has(ObjectName(name))) slots_[number] = std::make_unique<Slot>(Bean(std::move(name), book_));
    } catch (const std::invalid_argument& error) {
      book_.failures.Note(Failure::kThrew, name, error.what());
    }
  }
  return any_has_gone;
}

std::shared_ptr<const Prepared> Survey::Pass() {
  book_.rules.BeginPass();
  waited_ = {};
  costliest_ = {};
  Discover();
  std::vector<std::int32_t> quick, slow;
  quick.reserve(slots_.size());
  for (std::int32_t i = 0; i < std::ssize(slots_); ++i) {
    Slot* slot = slots_[i].get();
    if (slot == nullptr) continue;
    if (slot->holds && slot->holds->has_ended()) slot->holds.reset();
    if (slot->holds) {
      book_.failures.Note(Failure::kHung, slot->bean.name(), "a getter has not returned");
    } else if (slot->is_fixed && slot->bean.is_idle()) {
      slot->bean.Withdraw();
    } else {
      (slot->is_slow ? slow : quick).push_back(i);
    }
  }
  Read(quick);
  for (const std::int32_t i : slow) {
    Slot& slot = *slots_[i];
    slot.is_slow = waited_ >= kPatience;
    if (!slot.is_slow) {
      Read({&i, 1});
      continue;
    }
    slot.bean.Withdraw();
    book_.failures.Note(Failure::kSlow, slot.bean.name(), "it is left out, since slow getters have taken 2 s already");
  }
  descriptions_.clear();
  return book_.table.Publish();
}

void Survey::Read(std::span<const std::int32_t> slots) { Visit(Visit(slots, true), false); }

void Survey::Plan(std::span<const std::int32_t> slots, bool checks) {
  std::vector<std::int32_t>& plan = batch_->plan;
  plan.clear();
  for (std::size_t count = 0, undescribed = 0; count < slots.size() && plan.size() + undescribed < kBatchSize;
       ++count) {
    const Slot& slot = *slots_[slots[count]];
    const std::span<const Bean::Request> requests =
        slot.bean.requests().first(slot.edition != 0 ? slot.bean.requests().size() : 0);
    for (const std::int32_t word :
         {slots[count], slot.edition, checks && !slot.is_fixed ? 1 : 0, static_cast<std::int32_t>(requests.size())}) {
      plan.push_back(word);
    }
    for (const auto& [attribute, makes_label] : requests) plan.push_back(2 * attribute + (makes_label ? 1 : 0));
    if (slot.edition == 0) undescribed += kWeightOfADescription;
  }
}

std::vector<std::int32_t> Survey::Visit(std::span<const std::int32_t> slots, bool checks) {
  std::vector<std::int32_t> described, others;
  while (!slots.empty()) {
    Plan(slots, checks);
    std::int32_t last = -1;
    const std::shared_ptr<const Hand> held = crew_.Run(
        jni_, [batch = batch_](JavaReader& reader) { reader.Visit(batch->plan, batch->out); },
        [&](std::int32_t slot, std::chrono::milliseconds waited) { return GivesUp(*slots_.at(last = slot), waited); });
    if (held) {
      // The batch stays with that hand, and another reads the other beans again.
      batch_ = std::make_shared<Batch>();
      Slot& slot = *slots_[last];
      slot.holds = held;
      slot.bean.Withdraw();
      book_.failures.Note(Failure::kHung, slot.bean.name(),
                          "a getter takes too long, so the bean is left out until it returns");
      others = std::vector(slots.begin(), slots.end());
      std::erase(others, last);
      slots = others;
      continue;
    }
    if (batch_->out.empty()) throw std::runtime_error("the JVM is ending");
    for (Wire wire(batch_->out); !wire.at_end(); slots = slots.subspan(1)) {
      wire.TakeAnswer(descriptions_, answer_);
      Take(*slots_.at(answer_.slot), described);
    }
  }
  return described;
}

bool Survey::GivesUp(Slot& slot, std::chrono::milliseconds waited) {
  if (slot.bean.name().starts_with("java.lang:")) return waited >= kHungBeanOfTheJdk;
  if (waited < kSlowBean) return false;
  waited_ += waited == kSlowBean ? kSlowBean : Crew::kGlance;
  slot.is_slow = true;
  return waited >= kHungBean || waited_ >= kPatience + kHungBean;
}

void Survey::Take(Slot& slot, std::vector<std::int32_t>& described) {
  if (answer_.attributes) {
    slot.edition = answer_.edition;
    slot.is_fixed = answer_.is_fixed;
    slot.bean.Describe(answer_.attributes);
    if (!slot.bean.is_idle()) described.push_back(answer_.slot);
  } else if (answer_.was_read) {
    slot.bean.Update(answer_.findings);
    costliest_.Note(slot.bean.name(), answer_.took);
  } else {
    slot.bean.Withdraw();
    for (const Finding& error : answer_.findings) {
      book_.failures.Note(Failure::kThrew, slot.bean.name(), "asking for its attributes threw " + error.value.text);
    }
  }
}

void Survey::ForgetDescriptions() {
  for (const auto& slot : slots_) {
    if (slot) std::tie(slot->edition, slot->is_fixed) = std::pair(0, false);
  }
}

std::string Survey::Explain(std::string filter) {
  Explanation explanation(std::move(filter), book_.rules.size());
  ForgetDescriptions();
  book_.explanation = &explanation;
  Pass();
  book_.explanation = nullptr;
  ForgetDescriptions();
  return explanation.Text(book_.rules);
}

Costs Survey::costs() const { return {costliest_, book_.rules.costliest()}; }

std::size_t Survey::Remembered() const {
  std::size_t count = 0;
  for (const auto& slot : slots_) count += slot ? slot->bean.remembered() : 0;
  return count;
}

}  // namespace jvm_exporter
