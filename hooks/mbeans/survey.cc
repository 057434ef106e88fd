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
/// The flags of a plan's entry, as in Reader.java.
constexpr std::int32_t kChecked = 1, kTimed = 2;
/// Reading the clock for each bean adds a twentieth to a pass. So a bean is timed when it is new, and then now and
/// again.
constexpr std::uint64_t kPassesToATiming = 8;

}  // namespace

Survey::Survey(Jni& jni, Crew& crew, const MBeanOptions& options, const SeriesTable::Options& naming,
               Failures& failures, HungBeans& hung, std::function<void()> require_room)
    : jni_(jni), crew_(crew), hung_(hung), require_room_(std::move(require_room)), book_(options, naming, failures) {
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
      if (!book_.selection.Has(ObjectName(name))) continue;
      slots_[number] = std::make_unique<Slot>(Bean(std::move(name), book_));
      slots_[number]->holds = hung_.HabitualHold(slots_[number]->bean.name());
    } catch (const std::invalid_argument& error) {
      book_.failures.Note(Failure::kThrew, name, error.what());
    }
  }
  return any_has_gone;
}

std::shared_ptr<const Prepared> Survey::Pass() {
  book_.rules.BeginPass();
  waited_ = {};
  ++passes_;
  has_new_times_ = false;
  hung_.ForgetThoseThatReturned();
  Discover();
  std::vector<std::int32_t> quick, slow;
  quick.reserve(slots_.size());
  for (std::int32_t i = 0; i < std::ssize(slots_); ++i) {
    Slot* slot = slots_[i].get();
    if (slot == nullptr) continue;
    if (slot->is_fixed && slot->bean.is_idle()) {
      slot->bean.Withdraw();
    } else if (!IsLeftOut(*slot)) {
      (slot->is_slow ? slow : quick).push_back(i);
    }
  }
  Read(quick);
  ReadSlow(std::move(slow));
  descriptions_.clear();
  if (has_new_times_) costliest_ = {};
  for (const auto& slot : std::span(slots_).first(has_new_times_ ? slots_.size() : 0)) {
    if (slot && slot->took.count() > 0) costliest_.Note(slot->bean.name(), slot->took);
  }
  return book_.table.Publish();
}

bool Survey::IsLeftOut(Slot& slot) {
  if (slot.holds && slot.holds->has_ended()) {
    slot.holds.reset();
    slot.returns = true;
  }
  if (!slot.holds && !hung_.HasManyLike(slot.bean.name())) return false;
  slot.bean.Withdraw();
  book_.failures.Note(Failure::kHung, slot.bean.name(),
                      slot.holds ? "a getter has not returned" : "it is not tried while 8 beans of its type hang");
  return true;
}

void Survey::ReadSlow(std::vector<std::int32_t> slots) {
  std::ranges::rotate(slots, std::ranges::lower_bound(slots, std::exchange(first_slow_, 0)));
  bool all_had_a_turn = true;
  for (const std::int32_t i : slots) {
    Slot& slot = *slots_[i];
    if (IsLeftOut(slot)) continue;
    slot.is_slow = waited_ >= kPatience;
    if (!slot.is_slow) {
      Read({&i, 1});
      continue;
    }
    if (std::exchange(all_had_a_turn, false)) first_slow_ = i;
    slot.bean.Withdraw();
    book_.failures.Note(Failure::kSlow, slot.bean.name(), "it is left out, since slow getters have taken 2 s already");
  }
}

void Survey::Read(std::span<const std::int32_t> slots) { Visit(Visit(slots, true), false); }

void Survey::Plan(std::span<const std::int32_t> slots, bool checks) {
  std::vector<std::int32_t>& plan = batch_->plan;
  plan.clear();
  const bool is_timed = !checks || passes_ % kPassesToATiming == 2;
  for (std::size_t count = 0, undescribed = 0; count < slots.size() && plan.size() + undescribed < kBatchSize;
       ++count) {
    const Slot& slot = *slots_[slots[count]];
    const std::span<const Bean::Request> requests =
        slot.bean.requests().first(slot.edition != 0 ? slot.bean.requests().size() : 0);
    for (const std::int32_t word :
         {slots[count], slot.edition, (checks && !slot.is_fixed ? kChecked : 0) | (is_timed ? kTimed : 0),
          static_cast<std::int32_t>(requests.size())}) {
      plan.push_back(word);
    }
    for (const auto& [attribute, makes_label] : requests) plan.push_back(2 * attribute + (makes_label ? 1 : 0));
    if (slot.edition == 0) undescribed += kWeightOfADescription;
  }
}

std::vector<std::int32_t> Survey::Visit(std::span<const std::int32_t> slots, bool checks) {
  std::vector<std::int32_t> described, others;
  while (!slots.empty()) {
    require_room_();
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
      hung_.Add(slot.bean.name(), held);
      slot.bean.Withdraw();
      book_.failures.Note(Failure::kHung, slot.bean.name(),
                          "a getter takes too long, so the bean is left out until it returns");
      others = std::vector(slots.begin(), slots.end());
      std::erase_if(others, [&](std::int32_t other) { return other == last || IsLeftOut(*slots_[other]); });
      slots = others;
      continue;
    }
    if (batch_->out.empty()) throw std::runtime_error("the JVM is ending");
    for (Wire wire(batch_->out); !wire.at_end(); slots = slots.subspan(1)) {
      if (slots.size() > 8) slots_[slots[8]]->bean.PrefetchLeaves();
      if (slots.size() > 4) slots_[slots[4]]->bean.PrefetchRows();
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
  return (waited >= kHungBean && !slot.returns) || waited_ >= kPatience + kHungBean;
}

void Survey::Take(Slot& slot, std::vector<std::int32_t>& described) {
  if (answer_.attributes) {
    slot.edition = answer_.edition;
    slot.is_fixed = answer_.is_fixed;
    slot.bean.Describe(answer_.attributes);
    if (!slot.bean.is_idle()) described.push_back(answer_.slot);
  } else if (answer_.was_read) {
    slot.bean.Update(answer_.findings);
    if (answer_.took) std::tie(slot.took, has_new_times_) = std::pair(*answer_.took, true);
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
