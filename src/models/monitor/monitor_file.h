#pragma once

#include <string>
#include <string_view>

#include "models/monitor/monitor.h"

namespace telltale {

/// In the container of models/model_file.h.
std::string encode_monitor(const Monitor& monitor);
/// `name` is for messages. Throws if the bytes are not a whole, sound monitor.
Monitor decode_monitor(std::string_view bytes, std::string_view name);
Monitor load_monitor(const std::string& path);

/// The programs' graphs as JSON, for people to edit.
std::string graphs_to_text(const Monitor& monitor);
/// Replaces the graphs of the programs that the file lists. States go by their order, so that they
/// can be renamed.
void load_graphs(const std::string& path, Monitor& monitor);

}  // namespace telltale
