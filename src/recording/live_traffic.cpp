#include "recording/live_traffic.h"

#include <algorithm>
#include <map>

namespace telltale::live {
namespace {

using Kind = SocketCall::Kind;

constexpr size_t kMostCalls = 1024;
constexpr size_t kCallsDroppedAtOnce = 64;

/// How busy a process is with requests is judged by this many, the latest.
constexpr size_t kRecentRequests = 32;
constexpr double kLeastShareOfProcess = 0.05;
constexpr double kLeastShareOfCore = 0.02;

/// A kind of request that has this share of them all marks the traffic.
constexpr double kTellingShare = 1.0 / 8;
constexpr uint32_t kLeastBatch = 8;

/// With the kernel's samples a call shows by its time: a receive takes less than a send, and a
/// connect far more. Without them it shows only as it returns, which is seldom.
struct Sight {
  double weight;           ///< The samples that a message would have had, for each that it got.
  double connect_weight;   ///< What a sample at a connect is worth, beside one at a send.
  double fewest_to_doubt;  ///< These three count requests.
  double fewest_to_tell_connects;
  double fewest_to_tell_sends;
  double most_answers;  ///< For each request. Clients and servers have several times as many.
};
constexpr Sight kWithKernel{1, 1.0 / 8, 2, 64, 160, 1.0 / 48};
constexpr Sight kUserOnly{64, 1, 1, 24, 48, 1.0 / 32};

}  // namespace

void Traffic::add(const Tick& tick) {
  ++ticks_;
  now_ns_ = tick.time_ns;
  if (tick.call.kind == Kind::kNone) return;
  if (calls_.size() == kMostCalls)
    calls_.erase(calls_.begin(), calls_.begin() + kCallsDroppedAtOnce);
  calls_.push_back({tick.call, tick.tid, tick.time_ns, tick.period_ns, ticks_});
  tally_.reset();
}

Traffic::State Traffic::state() {
  if (!is_busy_with_requests()) return {};
  if (!tally_) tally_ = count();
  const Sight& sight = sees_kernel_ ? kWithKernel : kUserOnly;
  const double requests = tally_->connects + tally_->sends;
  const double weighed = sight.connect_weight * tally_->connects + tally_->sends;
  const double most_answers = sight.most_answers * weighed;
  if (requests < sight.fewest_to_doubt || tally_->answers > most_answers) return {};
  if (tally_->sends < kTellingShare * requests) {
    const bool is_told = requests >= sight.fewest_to_tell_connects;
    return {.is_doubtful = !is_told, .connects = is_told};
  }
  // More samples will show which sockets those receives were on, unless there are thousands.
  if (tally_->answers + tally_->likely_answers > most_answers)
    return {.is_doubtful = calls_.size() < kMostCalls - kCallsDroppedAtOnce};
  // In user mode, a program that goes round hundreds of sockets shows a receive for five sends, and
  // one with a few sockets shows as many of each. So a socket that comes up again says more, and so
  // does a batch, which is hardly ever sampled.
  const double extra = sees_kernel_ ? 0 : tally_->repeats + tally_->batches;
  const bool is_told = weighed + extra >= sight.fewest_to_tell_sends;
  return {.is_doubtful = !is_told, .sends = is_told};
}

bool Traffic::is_busy_with_requests() const {
  const Call* oldest = nullptr;
  size_t requests = 0;
  double samples = 0;
  double spent_ns = 0;
  for (size_t i = calls_.size(); i-- > 0 && requests < kRecentRequests;) {
    if (!calls_[i].what.is_request()) continue;
    oldest = &calls_[i];
    ++requests;
    const double weight = sees_kernel_ ? 1 : kUserOnly.weight * oldest->what.messages;
    samples += weight;
    spent_ns += weight * static_cast<double>(oldest->period_ns);
  }
  if (oldest == nullptr) return false;
  const auto other_samples = static_cast<double>(ticks_ - oldest->tick + 1 - requests);
  return samples >= kLeastShareOfProcess * (samples + other_samples) &&
         spent_ns >= kLeastShareOfCore * static_cast<double>(now_ns_ - oldest->time_ns);
}

Traffic::Tally Traffic::count() const {
  Tally tally;
  for (const Call& call : calls_) {
    tally.connects += call.what.kind == Kind::kConnect;
    tally.sends += call.what.kind == Kind::kSend;
    tally.batches += call.what.messages >= kLeastBatch;
    tally.answers += call.what.kind == Kind::kBulkSend;  // A transfer is honest work.
  }
  count_by_socket(tally);
  return tally;
}

/// An answer is a receive on a socket that is also sent on. So a process that drains its own
/// receiver gets none. Where connections come and go, so do their descriptors, and only those
/// count that one thread connects, sends on and receives on.
void Traffic::count_by_socket(Tally& tally) const {
  const double requests = tally.connects + tally.sends;
  const bool by_connection = tally.connects >= kTellingShare * requests;
  struct Socket {
    double connects = 0;
    double sends = 0;
    double receives = 0;
  };
  std::map<std::pair<int32_t, int32_t>, Socket> sockets;
  for (const Call& call : calls_) {
    Socket& socket = sockets[{by_connection ? call.tid : 0, call.what.descriptor}];
    socket.connects += call.what.kind == Kind::kConnect;
    socket.sends += call.what.kind == Kind::kSend;
    socket.receives += call.what.kind == Kind::kReceive;
  }
  double other_receives = 0;
  double seen_once = 0;
  for (const auto& [key, socket] : sockets) {
    const bool asks = socket.sends > 0 && (socket.connects > 0 || !by_connection);
    (asks ? tally.answers : other_receives) += socket.receives;
    tally.repeats += std::max(0.0, socket.connects + socket.sends - 1);
    seen_once += socket.connects + socket.sends == 1;
  }
  // Among many sockets, samples miss some that send. Good and Turing's estimate says how many.
  tally.likely_answers = other_receives * seen_once / requests;
}

}  // namespace telltale::live
