#pragma once

#include "core/base/text.h"
#include "core/export/sql_dialect.h"

// The dialects, and the pieces of SQL that they share.
namespace thymus::sql {

const SqlDialect& sqliteDialect();
const SqlDialect& postgresDialect();
const SqlDialect& mysqlDialect();

std::string quotedBy(char quote, const std::string& text);
/// Settings of the server decide what a backslash means, and clients change the ends of lines.
bool needsSqlEscapes(const std::string& text);
std::string hexOf(std::string_view text);
/// With a new line after every few.
std::string numberList(std::span<const double> numbers, const std::function<std::string(double)>& write = formatNumber);
/// The databases count the cuts at or below a value, so both are negated.
std::vector<double> negatedCuts(const std::vector<double>& cuts);
std::string selectList(std::span<const SqlDialect::Step> steps, bool withNames = true);
[[noreturn]] void refuseSteps(const char* database);
/// The number in a cell that `cellPattern` fits, with a decimal point.
std::string withPlainMarks(const std::string& number, const ExportedColumn& column);

inline constexpr const char* paddingCharacters = " \t\r\n\u00A0";
inline constexpr const char* clockPattern = "(?:[ T][0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.][0-9]+)?)?)?";
inline constexpr const char* yearFirstPattern = "^[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}";
inline constexpr const char* yearLastPattern = "^([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})";

} // namespace thymus::sql
