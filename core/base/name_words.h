#pragma once

#include <string>
#include <string_view>

namespace thymus {

/// Equal for names that differ only in case and in what separates their words, as monthly_charges and MonthlyCharges.
std::string joinedWordsKey(std::string_view name);

} // namespace thymus
