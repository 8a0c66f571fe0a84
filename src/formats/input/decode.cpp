#include "formats/input/decode.h"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <new>
#include "formats/input/unpacking.h"

namespace telltale::formats {
namespace {

/// Turns the bytes of one input into others, a step at a time.
class Decoder : public ByteSource {
 public:
  explicit Decoder(Input input) : input_(std::move(input)) {}

  size_t read(std::span<char> buffer) final {
    while (true) {
      const std::string_view bytes = input_.peek();
      const Step step = decode(bytes, buffer);
      input_.skip(step.consumed);
      consumed_ += step.consumed;
      produced_ += step.produced;
      check_unpacking(input_.name(), consumed_, produced_ - shared_, kMaxKeptRatio);
      check_unpacking(input_.name(), consumed_, produced_, kMaxPackingRatio);
      if (step.consumed > 0 || step.produced > 0) may_end_ = step.may_end;
      if (step.produced > 0 || bytes.empty()) return step.produced;
    }
  }

  void note_shared(size_t bytes) final { shared_ += bytes; }
  bool ended_early() const final { return !may_end_ || input_.source().ended_early(); }

 protected:
  struct Step {
    size_t consumed;
    size_t produced;
    bool may_end;  ///< Whether a whole stream could stop here.
  };
  virtual Step decode(std::string_view bytes, std::span<char> buffer) = 0;

  Error damaged(std::string_view encoding, std::string_view cause) const {
    return Error(fmt::format("{}: the {} data is damaged: {}", input_.name(), encoding, cause),
                 "copy or record the file again");
  }

 private:
  Input input_;
  uint64_t consumed_ = 0;
  uint64_t produced_ = 0;
  uint64_t shared_ = 0;
  bool may_end_ = false;
};

class GzipDecoder : public Decoder {
 public:
  explicit GzipDecoder(Input input) : Decoder(std::move(input)) {
    constexpr int kGzipWrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  }
  ~GzipDecoder() override { inflateEnd(&stream_); }

 private:
  Step decode(std::string_view bytes, std::span<char> buffer) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream_.avail_in = bytes.size();
    stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_.avail_out = buffer.size();
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_STREAM_END) {
      inflateReset(&stream_);  // Another member may follow.
    } else if (status != Z_OK && status != Z_BUF_ERROR) {
      throw damaged("gzip", stream_.msg != nullptr ? stream_.msg : zError(status));
    }
    return {bytes.size() - stream_.avail_in, buffer.size() - stream_.avail_out,
            status == Z_STREAM_END};
  }

  z_stream stream_{};
};

class ZstdDecoder : public Decoder {
 public:
  explicit ZstdDecoder(Input input) : Decoder(std::move(input)) {
    if (!stream_) throw std::bad_alloc();
  }

 private:
  Step decode(std::string_view bytes, std::span<char> buffer) override {
    ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
    ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
    const size_t status = ZSTD_decompressStream(stream_.get(), &out, &in);
    if (ZSTD_isError(status) != 0) throw damaged("zstd", ZSTD_getErrorName(status));
    return {in.pos, out.pos, status == 0};
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> stream_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class UnicodeDecoder : public Decoder {
 public:
  UnicodeDecoder(Input input, const char* encoding) : Decoder(std::move(input)) {
    UErrorCode status = U_ZERO_ERROR;
    from_.adoptInstead(ucnv_open(encoding, &status));
    to_.adoptInstead(ucnv_open("UTF-8", &status));
    if (U_FAILURE(status)) throw damaged(encoding, u_errorName(status));
  }

 private:
  Step decode(std::string_view bytes, std::span<char> buffer) override {
    const char* in = bytes.data();
    char* out = buffer.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &out, out + buffer.size(), &in,
                   in + bytes.size(), pivot_.begin(), &pivot_read_, &pivot_written_, pivot_.end(),
                   /*reset=*/false, /*flush=*/false, &status);
    if (U_FAILURE(status) && status != U_BUFFER_OVERFLOW_ERROR) {
      throw damaged("Unicode", u_errorName(status));
    }
    status = U_ZERO_ERROR;
    return {static_cast<size_t>(in - bytes.data()), static_cast<size_t>(out - buffer.data()),
            ucnv_toUCountPending(from_.getAlias(), &status) == 0};
  }

  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 4096> pivot_{};
  UChar* pivot_read_ = pivot_.begin();
  UChar* pivot_written_ = pivot_.begin();
};

template <typename Kind, typename... Arguments>
Input through(Input input, Arguments... arguments) {
  std::string name = input.name();
  return {std::move(name), std::make_unique<Kind>(std::move(input), arguments...)};
}

bool is_gzip(std::string_view start) { return start.starts_with("\x1f\x8b"); }

/// The second is how pzstd begins.
bool is_zstd(std::string_view start) {
  return start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("\x50\x2a\x4d\x18");
}

}  // namespace

bool is_compressed(std::string_view start) { return is_gzip(start) || is_zstd(start); }

Input decoded(Input input) {
  constexpr size_t kSignatureBytes = 8;
  std::string_view start = input.peek(kSignatureBytes);
  if (is_gzip(start)) {
    input = through<GzipDecoder>(std::move(input));
  } else if (is_zstd(start)) {
    input = through<ZstdDecoder>(std::move(input));
  }

  start = input.peek(kSignatureBytes);
  UErrorCode status = U_ZERO_ERROR;
  int32_t mark_bytes = 0;
  const char* encoding =
      ucnv_detectUnicodeSignature(start.data(), start.size(), &mark_bytes, &status);
  input.skip(mark_bytes);
  if (encoding == nullptr || std::string_view(encoding) == "UTF-8") return input;
  return through<UnicodeDecoder>(std::move(input), encoding);
}

}  // namespace telltale::formats
