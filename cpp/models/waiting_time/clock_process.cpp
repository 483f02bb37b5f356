#include "models/waiting_time/clock_process.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numeric/random.hpp"

namespace cladence {
namespace {

class ClockProcess final : public ForwardProcess {
 public:
  explicit ClockProcess(Clocks clocks) : clocks_(std::move(clocks)) {}

  void restart(Random& random, double endTime) override {
    endTime_ = endTime;
    now_ = 0;
    tips_ = 0;
    events_.clear();
    lineages_.assign(1, {});
    initializeLineage(0, drawIsSampled(random), random);
  }

  bool step(Random& random) override {
    if (events_.empty()) return false;
    const Event event = takeEvent();
    // A waiting time can vanish in rounding, and a tree is extracted by time, so events in order must not tie.
    now_ = isChronological() && event.time <= now_ ? std::nextafter(now_, infinity) : event.time;
    const bool wasSampled = lineages_[event.lineage].isSampled;
    if (isChronological()) tips_ -= wasSampled;
    if (event.time == event.extinctionTime) {
      lineages_[event.lineage].end = now_;
      return true;
    }
    // One daughter inherits `isSampled`, so that an event changes the tip count by at most 1.
    const int first = split(event.lineage, now_);
    if (clocks_.isAsymmetric) {
      scheduleEvent(first, wasSampled, event.birthTime, event.extinctionTime, random);
    } else {
      initializeLineage(first, wasSampled, random);
    }
    initializeLineage(first + 1, drawIsSampled(random), random);
    return true;
  }

  bool canDecline() const override { return clocks_.extinction != nullptr; }
  Tree extractTree(double present, bool complete) override { return buildPrunedTree(present, complete); }

 private:
  struct Event {
    double time;
    double birthTime;
    double extinctionTime;
    int lineage;
  };

  /// Removes the next event. The heap is sifted without a branch on the times, which could not be predicted.
  Event takeEvent() {
    const Event last = events_.back();
    events_.pop_back();
    if (!isChronological() || events_.empty()) return last;
    const Event first = events_.front();
    std::size_t hole = 0;
    for (std::size_t child = 1; child + 1 < events_.size(); child = 2 * hole + 1) {
      child += static_cast<std::size_t>(events_[child + 1].time < events_[child].time);
      events_[std::exchange(hole, child)] = events_[child];
    }
    if (2 * hole + 2 == events_.size()) events_[std::exchange(hole, events_.size() - 1)] = events_.back();
    events_[hole] = last;
    std::ranges::push_heap(events_.begin(), events_.begin() + hole + 1, std::greater(), &Event::time);
    return first;
  }

  /// Lineages are independent, so up to a fixed time they can be simulated depth first, with no priority queue.
  bool isChronological() const { return endTime_ == infinity; }

  bool drawIsSampled(Random& random) const {
    return clocks_.samplingFraction == 1 || random.uniform() < clocks_.samplingFraction;
  }

  void initializeLineage(int lineage, bool sampled, Random& random) {
    scheduleEvent(lineage, sampled, now_, clocks_.extinction ? now_ + clocks_.extinction->draw(random, 0) : infinity,
                  random);
  }

  void scheduleEvent(int lineage, bool sampled, double birthTime, double extinctionTime, Random& random) {
    lineages_[lineage].isSampled = sampled;
    const double time = std::min(now_ + clocks_.speciation->draw(random, now_ - birthTime), extinctionTime);
    if (isChronological() || time >= endTime_) tips_ += sampled;
    if (time >= endTime_) return;
    events_.push_back({time, birthTime, extinctionTime, lineage});
    if (isChronological()) std::ranges::push_heap(events_, std::greater(), &Event::time);
  }

  Clocks clocks_;
  double endTime_ = infinity;
  std::vector<Event> events_;
};

}  // namespace

std::unique_ptr<ForwardProcess> createClockProcess(Clocks clocks) {
  return std::make_unique<ClockProcess>(std::move(clocks));
}

}  // namespace cladence
