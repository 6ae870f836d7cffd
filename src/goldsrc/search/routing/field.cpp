#include "goldsrc/search/routing/field.hpp"

#include <map>
#include <tuple>

#include "core/dijkstra.hpp"
#include "goldsrc/search/routing/heights.hpp"
#include "goldsrc/search/routing/tuning.hpp"

namespace strafeopt::goldsrc {
namespace {

constexpr float kFar = 1e30F;
// The speed at which seconds are set against distance.
constexpr float kUsualSpeed = 550;
// How many columns of a straight line are checked. Beyond them, the ways found there vouch for the rest.
constexpr int kSightColumns = 6;
// How far from the water or the ladder a brink may lie, and what getting over it takes.
constexpr float kLongestExit = 64;
constexpr float kExitSeconds = 0.1F;
// Leaving a slow medium means gaining speed all over again.
constexpr float kExitKey = 100;

// Dijkstra's search backwards from the target, with two changes. A way keeps its parent's anchor while it can
// see it, so distances are straight at any angle. And a span takes a longer way too if that needs clearly
// less height.
class FieldBuilder {
 public:
  FieldBuilder(const Scenario& scenario, const Sprint& sprint, Terrain& terrain, const Box& target,
               Optimism optimism)
      : scene_(scenario.scene()),
        sprint_(sprint),
        terrain_(terrain),
        heights_(scenario, optimism),
        field_{target} {}

  Field build(const Box& source) {
    for (const int span : terrain_.spans_in(field_.target))
      open_.offer(straight_key(Way::kNone, point_of(span)), {span});
    for (const int span : terrain_.spans_in(source)) tally(span).is_source = true;
    for (int index = 0; index < std::ssize(scene_.triggers); ++index) note_teleport(index);
    for (auto next = open_.next(); next && next->cost <= key_limit_; next = open_.next())
      consider(next->node, next->cost);
    for (std::size_t way = 0; way < notes_.size(); ++way) field_.ways[way].next = notes_[way].next;
    auto& firsts = field_.first_ways;
    const auto used = std::find_if(firsts.begin(), firsts.end(), [](int way) { return way != Way::kNone; });
    field_.first_span = static_cast<int>(used - firsts.begin());
    firsts = {used, firsts.end()};
    return std::move(field_);
  }

 private:
  // What the search keeps for each way and for each span.
  struct Note {
    float key = 0;
    float requirement = 0;
    std::int32_t span = 0;
    // As in Way. Most of the time goes on walking these lists, and notes are a quarter the size.
    std::int32_t next = Way::kNone;
  };

  struct Tally {
    // The height that a further way must stay under.
    float bar = kFar;
    // The last offer that was queued.
    float offered_key = kFar;
    float offered_requirement = kFar;
    std::int32_t last_way = Way::kNone;
    bool is_source = false;
    bool is_destination = false;
  };

  struct Offer {
    std::int32_t span = 0;
    std::int32_t parent = Way::kNone;
    std::int32_t anchor = Way::kNone;

    bool operator<(const Offer& other) const {
      return std::tie(span, parent, anchor) < std::tie(other.span, other.parent, other.anchor);
    }
  };

  Tally& tally(int span) {
    if (span >= std::ssize(tallies_)) tallies_.resize(terrain_.span_count());
    return tallies_[span];
  }

  void note_teleport(int index) {
    const Trigger& trigger = scene_.triggers[index];
    if (trigger.kind != Trigger::Kind::teleport) return;
    const Vec3 arrival = trigger.vector + Vec3{0, 0, 37};
    for (const int span : terrain_.spans_in({arrival, arrival})) {
      tally(span).is_destination = true;
      teleports_.emplace(span, index);
    }
  }

  Vec3 point_of(int index) const {
    const Span& span = terrain_.span(index);
    return terrain_.position(span.column,
                             span.medium <= Span::Medium::push ? span.low : (span.low + span.high) / 2);
  }

  float straight_key(int anchor, const Vec3& from) const {
    return (anchor == Way::kNone ? 0 : notes_[anchor].key) +
           horizontal_length(field_.corner(anchor, from) - from);
  }

  float slow_key(int anchor, const Vec3& from, float speed) const {
    return (anchor == Way::kNone ? 0 : notes_[anchor].key) +
           length(field_.corner(anchor, from) - from) * kUsualSpeed / speed;
  }

  // The brink between a way and the one that it leads into, if it has to climb out.
  std::optional<Way> brink(const Way& way, int span, int parent) const {
    if (!way.is_sloping() || parent == Way::kNone) return std::nullopt;
    const Way& ahead = field_.ways[parent];
    const float lowest = way.medium == Span::Medium::water ? terrain_.span(span).high + 1 : way.at.z;
    if (ahead.medium != Span::Medium::air || ahead.landing < lowest) return std::nullopt;
    const float flight = std::min({ahead.flight, ahead.run, kLongestExit});
    const Vec3 at = ahead.at + unit(horizontal(field_.corner(ahead.anchor, ahead.at) - ahead.at)) * flight;
    return Way{.at = r(with_z(at, ahead.landing)),
               .anchor = parent,
               .rest = ahead.rest + kExitSeconds + sprint_.time(kExitSpeed, ahead.run - flight),
               .medium = way.medium,
               .is_brink = true};
  }

  float brink_key(const Way& edge) const {
    return notes_[edge.anchor].key - horizontal_length(edge.at - field_.ways[edge.anchor].at) + kExitKey;
  }

  // The length of a line as the span's medium counts it. A push shortens the ways that run with it.
  double travel(const Span& span, const Vec3& line, bool counts_height) const {
    const double flat = horizontal_length(line);
    if (span.medium != Span::Medium::push || flat == 0) return counts_height ? length(line) : flat;
    const double help = dot(scene_.triggers[span.trigger].vector, horizontal(line)) / flat;
    return flat * kUsualSpeed / std::max(kUsualSpeed + help, 50.0);
  }

  void set_distances(Way& way, const Span& span) const {
    const Way none;
    const Way& anchor = way.anchor == Way::kNone ? none : field_.ways[way.anchor];
    const Vec3 line = field_.corner(way.anchor, way.at) - way.at;
    if (span.medium == Span::Medium::portal && way.anchor != Way::kNone) {
      way.rest = anchor.rest + sprint_.time(0, anchor.run);
    } else if (way.is_slow()) {
      const double distance =
          travel(span, line, anchor.is_slow() || way.anchor == Way::kNone) + anchor.exit_detour(way.at.z);
      way.rest = anchor.rest + sprint_.time(kExitSpeed, anchor.run) + distance / way.slow_speed();
      if (way.medium == Span::Medium::water) way.rest += field_.swerve_at(anchor, line);
    } else {
      way.run = anchor.run + travel(span, line, false);
      way.rest = anchor.rest;
    }
  }

  // Fills in what the way needs of height. False if no height will do.
  bool set_heights(Way& way, int span, int parent) const {
    if (parent == Way::kNone) return heights_.begin(way, terrain_.span(span), field_.target.min.z);
    return heights_.extend(way, terrain_.span(span), field_.ways[parent], terrain_.span(notes_[parent].span));
  }

  void consider(const Offer& offer, float key) {
    if (tally(offer.span).bar == -kFar) return;
    Way way{
        .at = r(point_of(offer.span)), .anchor = offer.anchor, .medium = terrain_.span(offer.span).medium};
    if (!set_heights(way, offer.span, offer.parent)) return;
    const float requirement = heights_.requirement(way);
    if (!way.is_sure && requirement >= tally(offer.span).bar) return;
    if (offer.anchor == offer.parent ||
        (way.is_slow() ? sees_anchor_on_slope(offer, key, way) : sees_anchor(offer, requirement))) {
      if (const auto edge = brink(way, offer.span, offer.parent)) {
        way.anchor = static_cast<int>(field_.ways.size());
        notes_.push_back({brink_key(*edge), requirement, offer.span});
        field_.ways.push_back(*edge);
      }
      set_distances(way, terrain_.span(offer.span));
      accept(offer, key, way, requirement);
      return;
    }
    // The offer had kept out those of other neighbours. They are made again, each as its own anchor.
    tally(offer.span).offered_key = kFar;
    terrain_.for_each_neighbour(offer.span, [&](int other) {
      for (int ahead = field_.first_way(other); ahead != Way::kNone; ahead = notes_[ahead].next) {
        make_offer(ahead, offer.span, false);
      }
    });
  }

  void accept(const Offer& offer, float key, const Way& way, float requirement) {
    const int index = static_cast<int>(field_.ways.size());
    field_.ways.push_back(way);
    notes_.push_back({key, requirement, offer.span});
    field_.first_ways.resize(terrain_.span_count(), Way::kNone);
    Tally& own = tally(offer.span);
    (own.last_way == Way::kNone ? field_.first_ways[offer.span] : notes_[own.last_way].next) = index;
    own.last_way = index;
    own.bar = heights_.bar_after(way, terrain_.span(offer.span)).value_or(-kFar);
    field_.is_connected = field_.is_connected || own.is_source;
    if (own.is_source && way.is_sure)
      key_limit_ = std::min(key_limit_, key * kFieldTuning.reach_ratio + kFieldTuning.reach_margin);
    if (own.is_destination) open_teleports(offer.span, index);
    terrain_.for_each_neighbour(offer.span, [&](int other) { make_offer(index, other, true); });
  }

  void open_teleports(int span, int way) {
    const auto [first, end] = teleports_.equal_range(span);
    for (auto entry = first; entry != end; ++entry) {
      const Trigger& trigger = scene_.triggers[entry->second];
      if (!field_.ways[way].is_sure && notes_[way].requirement > trigger.vector.z + 37) continue;
      for (const int portal : terrain_.spans_in(trigger.bounds.grown({16, 16, 18}))) {
        if (terrain_.span(portal).trigger == entry->second)
          open_.offer(notes_[way].key + kFieldTuning.teleport_cost, {portal, way, way});
      }
    }
  }

  void make_offer(int parent, int index, bool may_share_anchor) {
    const Span& span = terrain_.span(index);
    Tally& own = tally(index);
    if (own.bar == -kFar || span.medium == Span::Medium::portal) return;
    Way way{.at = r(point_of(index)), .medium = span.medium};
    if (!set_heights(way, index, parent)) return;
    const float requirement = way.is_sure ? -kFar : heights_.requirement(way);
    if (requirement >= own.bar) return;

    const Way& ahead = field_.ways[parent];
    Offer offer{index, parent, parent};
    float key = 0;
    if (may_share_anchor && span.medium == Span::Medium::air && ahead.medium == Span::Medium::air) {
      offer.anchor = ahead.anchor;
      key = straight_key(offer.anchor, way.at);
    } else if (may_share_anchor && way.is_sloping() && ahead.medium == way.medium &&
               (ahead.anchor == Way::kNone || field_.ways[ahead.anchor].medium == way.medium)) {
      offer.anchor = ahead.anchor;
      key = slow_key(offer.anchor, way.at, way.slow_speed());
    } else if (const auto edge = brink(way, index, parent)) {
      key = brink_key(*edge) + length(edge->at - way.at) * kUsualSpeed / way.slow_speed();
    } else {
      const double distance = travel(span, ahead.at - way.at, way.is_slow() && ahead.is_slow());
      const double slowed = distance * kUsualSpeed / way.slow_speed() +
                            (ahead.is_slow() ? 0 : kExitKey + 2 * ahead.exit_detour(way.at.z));
      key = notes_[parent].key + (way.is_slow() ? slowed : distance);
    }
    if (key >= own.offered_key && requirement >= own.offered_requirement - kFieldTuning.least_height_saved)
      return;
    own.offered_key = key;
    own.offered_requirement = requirement;
    open_.offer(key, offer);
  }

  // Whether the columns along the straight line have ways as short as the line implies, and no higher.
  bool sees_anchor(const Offer& offer, float requirement) const {
    const Vec3 from = point_of(offer.span);
    const Vec3 line = horizontal(field_.corner(offer.anchor, from) - from);
    const double distance = length(line);
    const double stride =
        terrain_.spacing() * (distance > 0 ? distance / std::max(std::abs(line.x), std::abs(line.y)) : 1);
    Span last = terrain_.span(offer.span);
    for (int step = 1; step <= kSightColumns && step * stride < distance - terrain_.spacing() / 2; ++step) {
      const Vec3 point = from + line * (step * stride / distance);
      const int column = terrain_.column_near(point.x, point.y);
      if (column < 0) return false;
      const float key_limit =
          straight_key(offer.anchor, terrain_.position(column, 0)) + terrain_.spacing() / 4;
      const int way =
          way_beside(last, column, key_limit, requirement + (last.footing == Span::Footing::none ? 32 : 80));
      if (way == Way::kNone) return false;
      last = terrain_.span(notes_[way].span);
      if (last.footing != Span::Footing::none) requirement = std::max(requirement, notes_[way].requirement);
    }
    // An anchor that is near, but far above, is not reached in a straight line.
    const double height = offer.anchor == Way::kNone ? field_.target.min.z : notes_[offer.anchor].requirement;
    return distance > (kSightColumns + 1) * stride || height <= requirement + 80;
  }

  // The same for a swimmer or a climber, whose line has a slope.
  bool sees_anchor_on_slope(const Offer& offer, float key, const Way& way) const {
    const Vec3 line = field_.corner(offer.anchor, way.at) - way.at;
    const double steps =
        std::max({std::abs(line.x), std::abs(line.y), std::abs(line.z)}) / terrain_.spacing();
    const bool ends_outside = offer.anchor != Way::kNone && field_.ways[offer.anchor].is_brink;
    for (int step = 1; step <= kSightColumns && step < steps - 0.5; ++step) {
      const Vec3 point = way.at + line * (step / steps);
      const int index = terrain_.span_at(point);
      if (index < 0 || terrain_.span(index).medium != way.medium)
        return ends_outside && length(line) * (1 - step / steps) < 1.5 * kLongestExit;
      const float key_limit =
          slow_key(offer.anchor, point_of(index), way.slow_speed()) + terrain_.spacing() / 2;
      const int beside = field_.first_way(index);
      if (beside == Way::kNone ? key_limit < key : notes_[beside].key > key_limit) return false;
    }
    return true;
  }

  int way_beside(const Span& last, int column, float key_limit, float requirement_limit) const {
    const auto [first, end] = terrain_.spans_of(column);
    for (int index = first; index < end; ++index) {
      const Span& span = terrain_.span(index);
      if (span.medium != Span::Medium::air || span.low > last.high || span.high < last.low) continue;
      for (int way = field_.first_way(index); way != Way::kNone && notes_[way].key <= key_limit;
           way = notes_[way].next) {
        if (notes_[way].requirement <= requirement_limit) return way;
      }
    }
    return Way::kNone;
  }

  const Scene& scene_;
  const Sprint& sprint_;
  Terrain& terrain_;
  Heights heights_;
  Field field_;
  std::vector<Note> notes_;
  std::vector<Tally> tallies_;
  std::multimap<int, int> teleports_;
  Dijkstra<float, Offer> open_;
  float key_limit_ = kFar;
};

}  // namespace

Field build_field(const Scenario& scenario, const Sprint& sprint, Terrain& terrain, const Box& target,
                  const Box& source, Optimism optimism) {
  return FieldBuilder(scenario, sprint, terrain, target, optimism).build(source);
}

}  // namespace strafeopt::goldsrc
