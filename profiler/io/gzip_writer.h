// Compresses what it is given into a gzip file.
#pragma once

#include <zlib.h>

#include <string_view>

#include "profiler/io/output.h"

namespace tickvm::exporter {

class GzipWriter {
 public:
  explicit GzipWriter(Output& out) : out_(out) {
    constexpr int kGzipHeader = 16;
    deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + kGzipHeader, MAX_MEM_LEVEL - 1,
                 Z_DEFAULT_STRATEGY);
  }
  GzipWriter(const GzipWriter&) = delete;
  ~GzipWriter() { deflateEnd(&stream_); }

  void Write(std::string_view bytes) { Deflate(bytes, Z_NO_FLUSH); }
  void Finish() { Deflate({}, Z_FINISH); }

 private:
  void Deflate(std::string_view bytes, int flush) {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream_.avail_in = bytes.size();
    char block[4096];
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(block);
      stream_.avail_out = sizeof block;
      deflate(&stream_, flush);
      out_.Write({block, sizeof block - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

  Output& out_;
  z_stream stream_{};
};

inline Producer Gzipped(Producer produce) {
  return [produce = std::move(produce)](Output& out) {
    GzipWriter gzip(out);
    {
      Output plain([&gzip](std::string_view bytes) { gzip.Write(bytes); });
      produce(plain);
    }
    gzip.Finish();
  };
}

}  // namespace tickvm::exporter
