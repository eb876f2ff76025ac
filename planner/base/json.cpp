#include "base/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/messages.hpp"

namespace memplan {
namespace {

using Json = nlohmann::json;

/// Lets the parser read a text in place, and tells how far it has come: its events do not.
class TextCursor : public std::streambuf {
 public:
  explicit TextCursor(std::string& text) : counted_(text.data()) {
    setg(text.data(), text.data(), text.data() + text.size());
  }

  /// The line of the last token. The parser reads one character past a number.
  std::uint32_t line() {
    const char* last = std::max<const char*>(gptr(), counted_ + 1) - 1;
    line_ += static_cast<std::uint32_t>(std::count(counted_, last, '\n'));
    counted_ = last;
    return line_;
  }

 private:
  const char* counted_;
  std::uint32_t line_ = 1;
};

class DocumentFiller final : public nlohmann::json_sax<Json> {
 public:
  DocumentFiller(Document& document, TextCursor& cursor) : document_(document), cursor_(cursor) {}

  bool null() override {
    document_.add_null(cursor_.line());
    return true;
  }
  bool boolean(bool value) override { return scalar(value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return scalar(std::to_string(value)); }
  bool number_unsigned(number_unsigned_t value) override { return scalar(std::to_string(value)); }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    return scalar(text);
  }
  bool string(string_t& text) override { return scalar(text); }
  bool key(string_t& text) override { return scalar(text); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*count*/) override { return open(NodeKind::map); }
  bool start_array(std::size_t /*count*/) override { return open(NodeKind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library's message starts with its own id and place, and may end with a long token.
    std::string_view reason = error.what();
    if (const std::size_t dash = reason.find(" - "); dash != std::string_view::npos) {
      reason.remove_prefix(dash + 3);
    }
    reason = reason.substr(0, reason.find("; last read"));
    fail_at({document_.source(), cursor_.line()},
            fmt::format("this is not valid JSON ({}); correct it, or check that the file is whole",
                        printable(reason.substr(0, 200))));
  }

 private:
  bool scalar(std::string_view text) {
    document_.add_scalar(text, cursor_.line());
    return true;
  }

  bool open(NodeKind kind) {
    document_.open(kind, cursor_.line());
    return true;
  }

  bool close() {
    document_.close();
    return true;
  }

  Document& document_;
  TextCursor& cursor_;
};

/// The position of the quote that closes a string, or the end of the text.
std::size_t end_of_string(std::string_view text, std::size_t opening) {
  std::size_t at = opening + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

/// Counting the parser's events instead would meet a limit late in a large file five times slower,
/// and could run out of 2 GiB first. A parse that stores nothing is three to five times slower.
void check_limits(std::string_view text, std::string_view source) {
  // A short text cannot hold too many items or too long a value, and `Document` sees its depth.
  if (text.size() <= 2 * max_items) return;
  Place place{source, 1};
  std::vector<std::size_t> commas;  // In each list or map that is open.
  std::size_t scalar_bytes = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
      case '[':
      case '{':
        if (commas.size() == max_document_depth) fail_too_deep(place);
        commas.push_back(0);
        break;
      case ']':
      case '}':
        if (!commas.empty()) commas.pop_back();
        break;
      case ',':
        if (!commas.empty() && ++commas.back() == max_items) {
          fail_at(place, fmt::format("a list or map passes the limit of {} tensors, operators or "
                                     "other items; plan a smaller part",
                                     max_items));
        }
        [[fallthrough]];
      case ':':
        scalar_bytes = 0;
        break;
      case '\n':
        ++place.line;
        break;
      case '"': {
        const std::size_t opening = std::exchange(at, end_of_string(text, at));
        scalar_bytes = at - opening - 1;
        break;
      }
      default:
        if (text[at] > ' ') ++scalar_bytes;
    }
    if (scalar_bytes > max_scalar_bytes) fail_long_scalar(place);
  }
}

}  // namespace

Document read_json(const InputFile& file) {
  std::string text = read_text(file, max_json_bytes);
  Document document(file.path.string());
  check_limits(text, document.source());
  TextCursor cursor(text);
  std::istream stream(&cursor);
  DocumentFiller filler(document, cursor);
  Json::sax_parse(stream, &filler);
  return document;
}

bool needs_no_escapes(std::string_view text) {
  // Nearly every name is plain, and a plan may hold millions. With no early exit, this vectorises.
  unsigned char is_special = 0;
  for (const char c : text) is_special |= c < ' ' || c > '~' || c == '"' || c == '\\' ? 1 : 0;
  return is_special == 0;
}

std::string json_string(std::string_view text) {
  if (needs_no_escapes(text)) return '"' + std::string(text) + '"';
  try {
    return Json(text).dump();
  } catch (const Json::type_error&) {
    const std::string shown = Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
    throw Error(fmt::format("the name {} is not UTF-8, so JSON cannot hold it; rename it", shown));
  }
}

}  // namespace memplan
