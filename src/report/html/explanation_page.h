#pragma once

#include <string>

#include "explain/explanation.h"

namespace telltale {

/// It shows no register's value, since those can hold secrets.
std::string explanation_page(const Explanation& explanation);

}  // namespace telltale
