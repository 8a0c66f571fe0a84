#include "cli/flags/help.h"

namespace telltale {
namespace {

class HelpFormatter : public CLI::Formatter {
 public:
  /// A flag that turns something off would show as "--no-audit{false}".
  std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
    const std::string name = Formatter::make_option_name(option, is_positional);
    return name.substr(0, name.find('{'));
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    const bool has_value = option->get_type_size() != 0 && !option->get_type_name().empty();
    return has_value ? ' ' + option->get_type_name() : "";
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    constexpr size_t kWidth = 76;
    std::string text = option->get_description();
    if (option->get_required() && option->nonpositional())
      text.insert(std::min(text.find('\n'), text.size()), " (required)");
    for (size_t line = 0; line < text.size();) {
      size_t end = std::min(text.find('\n', line), text.size());
      if (const size_t space = text.rfind(' ', line + kWidth);
          end > line + kWidth && space != std::string::npos && space > line) {
        text[end = space] = '\n';
      }
      line = end + 1;
    }
    return text;
  }
};

}  // namespace

std::shared_ptr<CLI::Formatter> help_formatter() { return std::make_shared<HelpFormatter>(); }

}  // namespace telltale
