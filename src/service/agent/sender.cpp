#include "service/agent/sender.h"

#include <fmt/core.h>
#include <zstd.h>

#include <filesystem>

#include "fleet/names.h"
#include "formats/input/decode.h"
#include "report/text_table.h"
#include "service/agent/history.h"
#include "service/agent/stamps.h"

namespace telltale {
namespace {

/// So many always fit in a server's usual megabyte.
constexpr size_t kMostEventsInPiece = 10'000;

std::string compressed(std::string_view bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size =
      ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0)
    throw Error(fmt::format("cannot compress: {}", ZSTD_getErrorName(size)));
  packed.resize(size);
  return packed;
}

void post_recording(Service& service, const std::string& name, std::string_view bytes) {
  const Settings& settings = service.settings();
  fleet::Parcel parcel{
      .subject =
          fleet::recordings_prefix(settings.fleet.group) + fleet::host_token(host_name(settings)),
      .name = printable(name),
      .body = formats::is_compressed(bytes) ? std::string(bytes) : compressed(bytes)};
  parcel.id = fleet::id_of(parcel.subject + parcel.name + fleet::id_of(parcel.body));
  service.teller().membership()->uplink().post(parcel);
}

class Pieces {
 public:
  Pieces(Service& service, const Session& session, double piece_s)
      : service_(service),
        header_(session.header()),
        run_(session.run()),
        piece_ns_(std::llround(piece_s * 1e9)),
        history_(header_) {}

  void add(const live::Event& event) {
    const int64_t time_ns = live::time_of(event);
    follow_calendar(event, header_);
    history_.add(event);
    if (std::holds_alternative<live::End>(event)) return cut(time_ns);
    // Counts are cut only between intervals.
    if (header_.events.empty() || std::holds_alternative<live::Counts>(event)) cut_if_due(time_ns);
  }

  void tend(int64_t now_ns) {
    if (header_.events.empty()) cut_if_due(now_ns);
  }

 private:
  void cut_if_due(int64_t now_ns) {
    if (now_ns - cut_ns_ >= piece_ns_ || history_.size() >= kMostEventsInPiece) cut(now_ns);
  }

  void cut(int64_t now_ns) {
    const int64_t start_ns = std::exchange(cut_ns_, now_ns);
    if (history_.size() == 0) return;
    LiveEncoder encoder(header_, run_, start_ns);
    history_.retell([&](const live::Event& event) { encoder.write(event); });
    encoder.write(live::End{now_ns});
    history_.forget(INT64_MAX, 0);
    try {
      post_recording(service_, run_, encoder.take());
    } catch (const Error& error) {
      service_.meters().add(Meter::kFleetMessages, "lost");
      service_.teller().note_loss();
      service_.teller().complain(
          "fleet", Error(fmt::format("{}, so recordings are lost", error.what()), error.hint()));
    }
  }

  Service& service_;
  live::Header header_;
  std::string run_;
  int64_t piece_ns_;
  int64_t cut_ns_ = 0;
  History history_;
};

}  // namespace

void send_file(Service& service, const std::string& path) {
  formats::Input input = formats::open_input(path);
  std::string bytes;
  for (std::string_view chunk; !(chunk = input.peek()).empty(); input.skip(chunk.size())) {
    if (bytes.append(chunk).size() > fleet::kLargestRecording) {
      throw Error(fmt::format("{}: a file to send may take at most {} MiB", path,
                              fleet::kLargestRecording >> 20),
                  "send it in pieces");
    }
  }
  if (bytes.empty()) throw Error(path + ": the file is empty");
  post_recording(service, std::filesystem::path(path).filename(), bytes);
}

void send_live(Service& service, const WatchJob& job, SensorOptions options, double piece_s) {
  const Settings settings = service.settings();
  options.sample_hz = settings.sample_hz.value_or(options.sample_hz);
  options.user_only = settings.user_only;
  Session session(target_in(settings), options, session_options(service, job));
  service.ready("sending recordings of " + session.run());
  Pieces pieces(service, session, piece_s);
  const auto consume = [&](const live::Event& event) { pieces.add(event); };
  const auto vet = [&](const Setup& next) {
    const Settings& other = next.settings;
    if (other.target != settings.target || other.sample_hz != settings.sample_hz ||
        other.user_only != settings.user_only) {
      throw Error("what is measured cannot change", "restart instead");
    }
  };
  while (session.poll(consume)) {
    pieces.tend(session.now_ns());
    service.tend(vet);
  }
  session.end(consume);
}

}  // namespace telltale
