#include <gmock/gmock.h>

#include <functional>

#include "base/random.h"
#include "recording/live_traffic.h"

namespace telltale::live {
namespace {

using Kind = SocketCall::Kind;

/// Simulated samples of one process, with the kernel's unless said.
struct Load {
  std::function<SocketCall(Random&)> call;
  double share_of_calls = 1;
  double share_of_core = 1;
  bool sees_kernel = true;
};

/// The share of the second half of the samples at which the traffic counts as unanswered.
double unanswered(const Load& load) {
  constexpr int kTicks = 20'000;
  constexpr int64_t kPeriodNs = 100'000;
  Random random(1);
  Traffic traffic(load.sees_kernel);
  double count = 0;
  for (int i = 0; i < kTicks; ++i) {
    Tick tick{.time_ns = static_cast<int64_t>(i * kPeriodNs / load.share_of_core),
              .period_ns = kPeriodNs};
    if (random.below(10'000) < 10'000 * load.share_of_calls) tick.call = load.call(random);
    traffic.add(tick);
    count += 2 * i >= kTicks && i % 8 == 0 && traffic.state().is_unanswered();
  }
  return count / (kTicks / 16.0);
}

SocketCall only_sends(Random& /*random*/) { return {Kind::kSend, 3}; }

/// One call in five receives, on any of `sockets` sockets that begin at `first_receiving`.
auto mostly_sends(int sockets, int first_receiving) {
  return [=](Random& random) {
    const auto socket = static_cast<int32_t>(random.below(sockets));
    return random.below(5) == 0 ? SocketCall{Kind::kReceive, first_receiving + socket}
                                : SocketCall{Kind::kSend, socket};
  };
}

TEST(Traffic, IsUnansweredWhenOnlyOtherSocketsReceive) {
  EXPECT_EQ(unanswered({only_sends}), 1);
  EXPECT_EQ(unanswered({mostly_sends(1, 100)}), 1);
  EXPECT_EQ(unanswered({mostly_sends(32, 100)}), 1);
}

TEST(Traffic, IsDoubtfulWhileTooFewSocketsHaveComeUpTwice) {
  Random random(1);
  Traffic traffic(true);
  for (int i = 0; i < 20; ++i) traffic.add({.period_ns = 1, .call = mostly_sends(40, 100)(random)});
  EXPECT_TRUE(traffic.state().is_doubtful);
}

TEST(Traffic, IsAnsweredHoweverManySocketsShareTheWork) {
  for (const int sockets : {1, 100, 100'000})
    EXPECT_EQ(unanswered({mostly_sends(sockets, 0)}), 0) << sockets;
}

TEST(Traffic, IsAnsweredThoughConnectingTakesMostOfTheTime) {
  const auto connection_per_request = [](Random& random) {
    const size_t percent = random.below(100);
    return SocketCall{percent < 69   ? Kind::kConnect
                      : percent < 97 ? Kind::kSend
                                     : Kind::kReceive,
                      3};
  };
  EXPECT_EQ(unanswered({connection_per_request}), 0);
}

TEST(Traffic, MustTakeSomeOfTheProcessAndOfACore) {
  EXPECT_EQ(unanswered({.call = only_sends, .share_of_calls = 0.2}), 1);
  EXPECT_EQ(unanswered({.call = only_sends, .share_of_calls = 0.01}), 0);
  EXPECT_EQ(unanswered({.call = only_sends, .share_of_core = 0.005}), 0);
}

TEST(Traffic, IsFoundAmongMuchWorkInUserMode) {
  EXPECT_EQ(unanswered({.call = only_sends, .share_of_calls = 0.006, .sees_kernel = false}), 1);
}

}  // namespace
}  // namespace telltale::live
