#include "goldsrc/search/wiring/planner.hpp"

#include <map>
#include <set>
#include <utility>

#include "core/dijkstra.hpp"
#include "goldsrc/game/entities/inspect.hpp"
#include "goldsrc/search/wiring/prices.hpp"

namespace strafeopt::goldsrc {

namespace {

constexpr float kUnreached = 1e9F;
constexpr float kDetourSpeed = 400;
// In seconds, for fetching a crate at all.
constexpr float kHaulCost = 20;

}  // namespace

// One plan: Dijkstra's search over berths and facts at once, then a walk back from the exit, and for the
// guide a search backwards.
class PlanSearch {
 public:
  PlanSearch(Planner& planner, const SimState& state, float wall_factor)
      : planner_(planner),
        level_(*planner.scenario_.world->level),
        props_(planner.props_),
        graph_(*planner.graph_),
        state_(state),
        wall_factor_(wall_factor),
        wiring_(planner.scenario_, state),
        prices_(prices_in(level_, props_, state, graph_.columns().spacing())),
        facts_(wiring_.fact_count()),
        costs_(graph_.columns().size(), kUnreached),
        arrivals_(graph_.columns().size(), -1) {
    // To explain a miss, a door's own chain of monsters says more than that it is shut.
    for (Price& price : prices_)
      price.without *= price.without >= 2 * kBarrierCost && wall_factor > 1 ? 5.0F : 1.0F;
    for (const auto& rule : wiring_.rules()) {
      for (const int cause : rule.causes) facts_[cause].rules.push_back(static_cast<int>(missing_.size()));
      missing_.push_back(rule.wanted);
    }
    add_posts_of_crates();
  }

  Plan run() {
    for (std::size_t index = 0; index < missing_.size(); ++index) {
      if (missing_[index] == 0) apply(static_cast<int>(index), 0, state_.player.position);
    }
    spread();
    for (Fact& fact : facts_) fact.is_free = fact.is_known;
    offer_fact(WiringRules::kAnythingGoes, 0, -1, state_.player.position);
    graph_.for_berths_at(ducked_centre(state_.player), 18, state_.world,
                         [&](int berth) { offer_berth(berth, 0, -1); });
    is_in_second_round_ = true;
    if (!facts_[WiringRules::kLeaves].is_known) spread();
    plan_.is_found = facts_[WiringRules::kLeaves].is_known;
    if (plan_.is_found) explain(WiringRules::kLeaves);
    if (!steps_.empty()) plan_.haul = steps_[0].haul;
    plan_.watched.assign(watched_.begin(), watched_.end());
    return plan_;
  }

  void fill(Guide& guide) {
    guide.cost.assign(costs_.size(), kUnreached);
    guide.next.assign(costs_.size(), -1);
    open_ = {};
    const auto offer = [&](int berth, float cost, int next) {
      if (open_.relax(guide.cost[berth], cost, berth)) guide.next[berth] = next;
    };
    float rest = logic_barriers_;
    const bool wants_gear = plan_.is_found && wiring_.rules()[facts_[WiringRules::kLeaves].reason].wanted > 1;
    for (std::size_t index = steps_.size(); index-- > 0;) {
      const Step& step = steps_[index];
      const float haul_seconds = step.haul ? step.haul->seconds_left(level_, state_.world) : 0;
      rest += Guide::kStepCost + haul_seconds;
      if (index == 0 && step.haul) {
        guide.haul = step.haul;
        guide.haul_seconds = haul_seconds;
        const Box box = box_of_crate(level_, state_.world, step.slot);
        const Vec3 spot = pushing_spot(box, main_axis(step.haul->way_left(level_, state_.world)));
        for (const auto& post : planner_.posts_round(step.slot, box, spot))
          offer(post.berth, rest + post.cost, -1 - step.slot);
      }
      // One that can be got to already has a reason to come later.
      const bool is_due =
          !step.haul && (index == 0 || (step.is_behind_gate && !wants_gear && is_unlocked(step.slot)));
      for (const auto& post : planner_.posts_) {
        if (is_due && post.slot == step.slot)
          offer(post.berth, rest + post.cost + planner_.berth_penalties_[post.berth], -1 - step.slot);
      }
      rest += step.barriers;
    }
    if (steps_.empty()) offer_transition(offer, guide);
    while (const auto next = open_.next([&](int berth) { return guide.cost[berth]; })) {
      const auto [cost, berth] = *next;
      for (const int index : graph_.links_to(berth)) {
        const NavLink& link = graph_.links()[index];
        offer(link.from, cost_of(link, cost, true), index);
      }
      planner_.work_ += graph_.links_to(berth).size();
    }
  }

 private:
  struct Fact {
    float cost = kUnreached;
    // The rule that gave it or, for one that the player reaches, the berth.
    int reason = -1;
    Vec3f place;
    bool is_known = false;
    bool is_free = false;
    bool is_explained = false;
    std::vector<int> rules;
    // The links that it would make cheaper.
    std::vector<int> links;
  };

  struct Step {
    Slot slot = 0;
    bool is_behind_gate = false;
    // The cost of those on the way to it.
    float barriers = 0;
    std::optional<Haul> haul;
  };

  // A crate is worked from wherever it now is.
  void add_posts_of_crates() {
    for (const Slot crate : level_.crates) {
      if (facts_[WiringRules::fact(crate, WiringRules::kReached)].rules.empty()) continue;
      const Box box = box_of_crate(level_, state_.world, crate);
      for (const auto& post : planner_.posts_round(crate, box, box.centre()))
        crate_posts_.emplace(post.berth, crate);
    }
  }

  Haul haul_for(Need step, const NavLink& link) const {
    return Haul::as_step(props_[step.prop].slot, graph_.columns().point_of(link.from));
  }

  const Price& price_of(Need need) const { return prices_[need.index(std::max(1, props_.size()))]; }

  // What a fact adds: the player may have had to go elsewhere for it.
  float cost_with(const Price& price, const NavLink& link, float cost) const {
    const Fact& fact = facts_[price.fact];
    if (!fact.is_known) return kUnreached;
    if (fact.is_free) return cost + price.with;
    const auto back =
        static_cast<float>(length(graph_.columns().point_of(link.from) - fact.place)) / kDetourSpeed;
    return std::max(cost, fact.cost + back) + price.with;
  }

  // The cost at the link's other end.
  float cost_of(const NavLink& link, float cost, bool only_free_facts) const {
    for (const Need need : link.needs) {
      if (need.kind == Need::Kind::none) break;
      const Price& price = price_of(need);
      const bool may_help = price.fact >= 0 && (!only_free_facts || facts_[price.fact].is_free);
      cost = std::min(cost + price.without, may_help ? cost_with(price, link, cost) : kUnreached);
      if (need.kind != Need::Kind::step) continue;
      const Haul haul = haul_for(need, link);
      if (const float seconds = haul.seconds_left(level_, state_.world); seconds > 0)
        cost += only_free_facts ? kBarrierCost : kHaulCost + seconds + planner_.entity_penalties_[haul.crate];
    }
    const float penalty = planner_.berth_penalties_[link.to] - planner_.berth_penalties_[link.from];
    return cost + link.cost * (link.kind == NavLink::Kind::wall ? wall_factor_ : 1) + std::max(0.0F, penalty);
  }

  void offer_berth(int berth, float cost, int link) {
    if (open_.relax(costs_[berth], cost, berth)) arrivals_[berth] = link;
  }

  void offer_fact(int index, float cost, int reason, const Vec3f& place) {
    Fact& fact = facts_[index];
    if (fact.is_known || !open_.relax(fact.cost, cost, -1 - index)) return;
    fact.reason = reason;
    fact.place = place;
  }

  void apply(int index, float cost, const Vec3f& place) {
    const auto& rule = wiring_.rules()[index];
    offer_fact(rule.effect, cost + (is_in_second_round_ ? rule.cost : 0), index, place);
  }

  void follow(int index) {
    const NavLink& link = graph_.links()[index];
    offer_berth(link.to, cost_of(link, costs_[link.from], false), index);
  }

  void learn(int index) {
    Fact& fact = facts_[index];
    if (std::exchange(fact.is_known, true)) return;
    for (const int rule : fact.rules) {
      if (--missing_[rule] == 0) apply(rule, fact.cost, fact.place);
    }
    for (const int link : fact.links) follow(link);
  }

  void visit(int berth) {
    const auto& posts = planner_.posts_;
    for (auto post = std::partition_point(posts.begin(), posts.end(),
                                          [&](const auto& other) { return other.berth < berth; });
         post != posts.end() && post->berth == berth; ++post) {
      offer_fact(WiringRules::fact(post->slot, WiringRules::kReached),
                 costs_[berth] + post->cost + planner_.entity_penalties_[post->slot], berth,
                 r(graph_.columns().point_of(berth)));
    }
    for (auto [post, last] = crate_posts_.equal_range(berth); post != last; ++post) {
      offer_fact(WiringRules::fact(post->second, WiringRules::kReached),
                 costs_[berth] + planner_.entity_penalties_[post->second], berth,
                 r(graph_.columns().point_of(berth)));
    }
    const auto [first, end] = graph_.links_from(berth);
    for (int index = first; index < end; ++index) {
      follow(index);
      for (const Need need : graph_.links()[index].needs) {
        if (const int fact = price_of(need).fact; fact >= 0 && !facts_[fact].is_known)
          facts_[fact].links.push_back(index);
      }
    }
    planner_.work_ += end - first;
  }

  void spread() {
    const auto best_of = [&](int item) { return item < 0 ? facts_[-1 - item].cost : costs_[item]; };
    while (const auto next = open_.next(best_of)) {
      if (is_in_second_round_ && facts_[WiringRules::kLeaves].is_known) break;
      next->node < 0 ? learn(-1 - next->node) : visit(next->node);
    }
  }

  void watch(Slot slot) {
    const EntityKind kind = level_.blueprints[slot].kind;
    const bool is_plain = (kind == EntityKind::breakable || kind == EntityKind::crate) &&
                          !is_source(level_, level_.entities[slot]);
    if (slot != 0 && !props_.is_restless(slot) && !is_plain) watched_.insert(slot);
  }

  // Lists what a fact comes from, its causes before itself.
  void explain(int index) {
    Fact& fact = facts_[index];
    if (std::exchange(fact.is_explained, true) || fact.reason < 0) return;
    const Slot slot = WiringRules::slot_of(index);
    watch(slot);
    const bool is_reached = slot != 0 && index == WiringRules::fact(slot, WiringRules::kReached) &&
                            level_.blueprints[slot].kind != EntityKind::multisource;
    if (is_reached) return explain_way(slot, fact.reason);
    const auto& rule = wiring_.rules()[fact.reason];
    plan_.waits = plan_.waits || (rule.is_under_way && fact.is_free);
    auto causes = rule.causes;
    // What unlocks a thing comes before going there.
    const auto order = [&](int cause) {
      const bool is_last = index == WiringRules::kLeaves
                               ? cause == rule.causes[0]
                               : cause == WiringRules::fact(slot, WiringRules::kReached);
      return std::pair(is_last, facts_[cause].cost);
    };
    std::stable_sort(causes.begin(), causes.end(), [&](int a, int b) { return order(a) < order(b); });
    for (int count = 0; count < rule.wanted; ++count) explain(causes[count]);
    for (Step& step : steps_) {
      if (rule.haul && step.slot == rule.haul->crate) step.haul = rule.haul;
    }
    if (rule.barrier.kind == Barrier::Kind::none) return;
    plan_.barriers.push_back(rule.barrier);
    logic_barriers_ += rule.cost;
  }

  void explain_link(const NavLink& link, Step& step) {
    const auto bar = [&](Barrier::Kind kind, Slot slot, float cost) {
      if (!barred_.insert(slot != kNobody ? slot : -2 - link.to).second) return;
      plan_.barriers.push_back(
          {kind, slot, r(graph_.columns().point_of(link.from)), r(graph_.columns().point_of(link.to))});
      step.barriers += cost;
    };
    if (link.kind == NavLink::Kind::wall) bar(Barrier::Kind::wall, kNobody, link.cost);
    for (const Need need : link.needs) {
      if (need.kind == Need::Kind::none) break;
      const Price& price = price_of(need);
      const Slot slot = need.kind == Need::Kind::long_jump ? Slot{0} : props_[need.prop].slot;
      if (need.kind == Need::Kind::step && price.without == 0) {
        const Haul haul = haul_for(need, link);
        if (haul.seconds_left(level_, state_.world) == 0) continue;
        step.is_behind_gate = true;
        steps_.push_back({.slot = slot, .haul = haul});
        plan_.steps.push_back(slot);
      } else if (price.fact >= 0 &&
                 cost_with(price, link, costs_[link.from]) < costs_[link.from] + price.without) {
        step.is_behind_gate = step.is_behind_gate || !facts_[price.fact].is_free;
        explain(price.fact);
      } else if (price.without >= 20 && slot != 0) {
        bar(props_[need.prop].role == Prop::Role::hazard ? Barrier::Kind::hazard : Barrier::Kind::shut, slot,
            price.without);
      }
      // What is out of the way now may not stay so.
      if (level_.blueprints[slot].name != 0) watch(slot);
    }
  }

  void explain_way(Slot slot, int berth) {
    std::vector<int> way;
    for (; arrivals_[berth] >= 0 && way.size() < costs_.size(); berth = graph_.links()[arrivals_[berth]].from)
      way.push_back(arrivals_[berth]);
    std::reverse(way.begin(), way.end());
    Step step{slot};
    for (const int link : way) explain_link(graph_.links()[link], step);
    if (steps_.empty() || (steps_[0].haul && plan_.way.empty())) plan_.way = std::move(way);
    steps_.push_back(step);
    plan_.steps.push_back(slot);
  }

  bool is_unlocked(Slot slot) const {
    const auto& causes = wiring_.rules()[facts_[WiringRules::fact(slot, WiringRules::kActs)].reason].causes;
    return std::all_of(causes.begin(), causes.end(), [&](int cause) {
      return facts_[cause].is_free || cause == WiringRules::fact(slot, WiringRules::kReached);
    });
  }

  // With nothing left to do but wait, the place for that is in the exit's trigger_transition, or else
  // anywhere.
  template <class Offer>
  void offer_transition(const Offer& offer, Guide& guide) const {
    const Fact& leaves = facts_[WiringRules::kLeaves];
    const Slot exit =
        leaves.is_known ? WiringRules::slot_of(wiring_.rules()[leaves.reason].causes[0]) : Slot{0};
    for (const Slot slot : level_.named[level_.blueprints[exit].other_name]) {
      if (level_.blueprints[slot].kind != EntityKind::transition) continue;
      for (const auto& post : planner_.posts_of(slot))
        offer(post.berth, logic_barriers_ + post.cost, -1 - slot);
    }
    if (open_.empty())
      guide.cost.assign(costs_.size(), leaves.is_known ? logic_barriers_ : 10 * kBarrierCost);
  }

  Planner& planner_;
  const Level& level_;
  const Props& props_;
  const NavGraph& graph_;
  const SimState& state_;
  float wall_factor_;
  WiringRules wiring_;
  std::vector<Price> prices_;
  std::vector<Fact> facts_;
  // By rule: the causes that it still lacks.
  std::vector<int> missing_;
  // By berth.
  std::vector<float> costs_;
  std::vector<int> arrivals_;
  std::multimap<int, Slot> crate_posts_;
  // Of berths, and of -1 less each fact.
  Dijkstra<float, int, std::greater<>> open_;
  // The first finds what comes about with no player.
  bool is_in_second_round_ = false;
  Plan plan_;
  std::vector<Step> steps_;
  std::set<Slot> watched_;
  std::set<int> barred_;
  float logic_barriers_ = 0;
};

Plan Planner::plan(const SimState& state, float wall_factor, Guide* guide,
                   const std::function<bool(const Plan&)>& is_known) {
  PlanSearch search(*this, state, wall_factor);
  Plan plan = search.run();
  if (guide != nullptr && !(is_known && is_known(plan))) search.fill(*guide);
  return plan;
}

}  // namespace strafeopt::goldsrc
