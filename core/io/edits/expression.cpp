#include "core/io/edits/expression.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/labels.h"
#include "core/io/columns/label_set.h"
#include "core/io/edits/column_edits.h"
#include "core/io/edits/expression_text.h"

#include <QString>
#include <sqlite3.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace thymus {
namespace {

constexpr std::size_t expressionBlockRows = 32'768;
constexpr int maxExpressionValueBytes = 32 << 20;

/// ISO 8601, as `valueText` writes it but several times faster.
std::string sqliteDateText(double seconds)
{
    namespace chrono = std::chrono;
    const chrono::sys_seconds moment{chrono::seconds(std::llround(std::floor(seconds)))};
    const chrono::sys_days day = chrono::floor<chrono::days>(moment);
    const chrono::year_month_day date(day);
    const chrono::hh_mm_ss time(moment - day);
    std::string text = "0000-00-00 00:00:00";
    const auto put = [&text](std::size_t end, long long value) {
        for (; value > 0 && end > 0; value /= 10)
            text[--end] = static_cast<char>('0' + value % 10);
    };
    put(4, static_cast<int>(date.year()));
    put(7, static_cast<unsigned>(date.month()));
    put(10, static_cast<unsigned>(date.day()));
    put(13, time.hours().count());
    put(16, time.minutes().count());
    put(19, time.seconds().count());
    text.resize(moment == day ? 10 : text.size());
    return text;
}

/// Some rows of the expression's columns, which SQLite reads in place as the virtual table `rows`.
struct VirtualRows : sqlite3_vtab, sqlite3_vtab_cursor {
    std::vector<const Column*> columns;
    std::size_t row = 0;
    std::size_t end = 0;

    /// Numeric affinity lets a label such as 1 equal both 1 and '1'.
    std::string declaration() const
    {
        std::string text = "unused";
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const bool date = columns[index]->attribute().type == ColumnType::Date;
            text += ", c" + std::to_string(index) + (date ? " TEXT" : " NUMERIC");
        }
        return text;
    }

    void answer(sqlite3_context* cell, const Column& column) const
    {
        if (column.isMissing(row))
            return;
        if (!column.isNumeric()) {
            const std::string& label = column.attribute().labels[column.codes()[row]];
            sqlite3_result_text(cell, label.c_str(), -1, SQLITE_STATIC);
        } else if (const double number = column.numbers()[row]; column.attribute().type == ColumnType::Date) {
            sqlite3_result_text(cell, sqliteDateText(number).c_str(), -1, SQLITE_TRANSIENT);
        } else if (number == std::trunc(number) && std::abs(number) < 1e15) {
            sqlite3_result_int64(cell, static_cast<sqlite3_int64>(number));
        } else {
            sqlite3_result_double(cell, number);
        }
    }
};

sqlite3_module virtualRowsModule()
{
    sqlite3_module module{};
    module.xConnect = [](sqlite3* database, void* given, int, const char* const*, sqlite3_vtab** table, char**) {
        auto* rows = static_cast<VirtualRows*>(given);
        *table = rows;
        return sqlite3_declare_vtab(database, ("CREATE TABLE x(" + rows->declaration() + ')').c_str());
    };
    module.xOpen = [](sqlite3_vtab* table, sqlite3_vtab_cursor** cursor) {
        *cursor = static_cast<VirtualRows*>(table);
        return SQLITE_OK;
    };
    module.xNext = [](sqlite3_vtab_cursor* cursor) {
        ++static_cast<VirtualRows*>(cursor)->row;
        return SQLITE_OK;
    };
    module.xEof = [](sqlite3_vtab_cursor* cursor) {
        const auto* rows = static_cast<VirtualRows*>(cursor);
        return rows->row >= rows->end ? 1 : 0;
    };
    module.xColumn = [](sqlite3_vtab_cursor* cursor, sqlite3_context* cell, int index) {
        const auto* rows = static_cast<VirtualRows*>(cursor);
        rows->answer(cell, *rows->columns[index - 1]);
        return SQLITE_OK;
    };
    module.xBestIndex = [](sqlite3_vtab*, sqlite3_index_info*) { return SQLITE_OK; };
    module.xFilter = [](sqlite3_vtab_cursor*, int, const char*, int, sqlite3_value**) { return SQLITE_OK; };
    module.xClose = [](sqlite3_vtab_cursor*) { return SQLITE_OK; };
    module.xDisconnect = [](sqlite3_vtab*) { return SQLITE_OK; };
    return module;
}

/// A database in memory, for one thread.
class ExpressionEngine {
public:
    ExpressionEngine(const Dataset& table, const ResolvedExpression& expression) : m_sql('(' + expression.sql + ')')
    {
        static const sqlite3_module module = virtualRowsModule();
        // Counting memory takes a lock that all threads share. This has no effect once SQLite is in use.
        [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
        for (const std::size_t input : expression.inputs)
            m_rows.columns.push_back(&table.column(input));
        sqlite3* database = nullptr;
        const int status = sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
        m_database.reset(database);
        require(status == SQLITE_OK && sqlite3_create_module(database, "rows", &module, &m_rows) == SQLITE_OK);
        sqlite3_limit(database, SQLITE_LIMIT_LENGTH, maxExpressionValueBytes);
    }

    /// In a generated column SQLite refuses all that looks beyond the row: aggregates, random numbers, today's date.
    void check()
    {
        run("CREATE TABLE trial(" + m_rows.declaration() + ", result AS " + m_sql + " STORED)");
        run("INSERT INTO trial DEFAULT VALUES");
    }

    void evaluate(std::size_t begin, std::size_t end, const std::function<void(std::size_t, sqlite3_value*)>& take)
    {
        m_rows.row = begin;
        m_rows.end = end;
        run("SELECT " + m_sql + " FROM rows", [&](sqlite3_value* value) { take(m_rows.row, value); });
    }

private:
    void run(const std::string& sql, const std::function<void(sqlite3_value*)>& take = {})
    {
        sqlite3_stmt* statement = nullptr;
        require(sqlite3_prepare_v2(m_database.get(), sql.c_str(), -1, &statement, nullptr) == SQLITE_OK);
        const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> owner(statement, sqlite3_finalize);
        int status = sqlite3_step(statement);
        for (; status == SQLITE_ROW; status = sqlite3_step(statement))
            take(sqlite3_column_value(statement, 0));
        require(status == SQLITE_DONE);
    }

    void require(bool succeeded) const
    {
        if (succeeded)
            return;
        QString reason = sqlite3_errmsg(m_database.get());
        if (reason.startsWith("misuse of"))
            throw Error(phrase("An expression sees one row at a time, so it cannot take a sum or a mean over rows."));
        if (reason.contains("non-deterministic"))
            throw Error(phrase("An expression must give the same answer each time. Write a fixed date or number."));
        for (std::size_t index = 0; index < m_rows.columns.size(); ++index)
            reason.replace(QString("\"c%1\"").arg(index),
                           '"' + QString::fromStdString(m_rows.columns[index]->name()) + '"');
        if (reason.startsWith("near \")\""))
            throw Error(phrase("The expression is not complete."));
        throw Error(phrase("The expression is wrong: %1.", reason.toStdString()));
    }

    std::string m_sql;
    VirtualRows m_rows{};
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> m_database{nullptr, sqlite3_close};
};

void evaluateRows(const Dataset& table, const ResolvedExpression& expression, const RunContext& context,
                  const std::function<void(std::size_t row, sqlite3_value*)>& take)
{
    ExpressionEngine(table, expression).check();
    parallelBlocks(table.rowCount(), expressionBlockRows, [&](std::size_t begin, std::size_t end) {
        ExpressionEngine(table, expression).evaluate(begin, end, [&](std::size_t row, sqlite3_value* value) {
            context.throwIfStopped();
            take(row, value);
        });
    });
}

/// `codes` are those of each row's block. Numbers among the texts become labels too.
ColumnPtr computedLabels(const std::string& name, const std::vector<LabelSet>& blocks, Buffer<Code> codes,
                         std::span<const double> numbers)
{
    LabelSet all;
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        std::vector<Code> places;
        places.reserve(blocks[block].size());
        for (std::size_t code = 0; code < blocks[block].size(); ++code)
            places.push_back(all.add(blocks[block].label(code)));
        const std::size_t begin = block * expressionBlockRows;
        recode(std::span(codes).subspan(begin, std::min(expressionBlockRows, codes.size() - begin)), places);
    }
    for (std::size_t row = 0; row < codes.size(); ++row) {
        if (!std::isnan(numbers[row]))
            codes[row] = addLabel(all, formatNumber(numbers[row]));
    }
    std::vector<std::string> labels(all.size());
    for (std::size_t code = 0; code < labels.size(); ++code)
        labels[code] = all.label(code);
    constexpr std::size_t fewLabels = 50;
    const bool isText = labels.size() > std::max(fewLabels, codes.size() / 2);
    if (!isText)
        recode(codes, sortNaturally(labels));
    return std::make_shared<Column>(Attribute{name, isText ? ColumnType::Text : ColumnType::Nominal, std::move(labels)},
                                    std::move(codes));
}

} // namespace

ColumnPtr computeColumn(const Dataset& table, const std::string& expression, const std::string& name,
                        const RunContext& context)
{
    Buffer<double> numbers(table.rowCount(), missingNumber);
    Buffer<Code> codes(table.rowCount(), missingCode);
    std::vector<LabelSet> blocks(blockCount(table.rowCount(), expressionBlockRows));
    evaluateRows(table, resolveExpression(table, expression), context, [&](std::size_t row, sqlite3_value* value) {
        const int type = sqlite3_value_type(value);
        if (type == SQLITE_TEXT) {
            const std::string_view text = trimmed(reinterpret_cast<const char*>(sqlite3_value_text(value)));
            if (!text.empty())
                codes[row] = addLabel(blocks[row / expressionBlockRows], text);
        } else if (type == SQLITE_INTEGER || type == SQLITE_FLOAT) {
            if (const double number = sqlite3_value_double(value); std::isfinite(number))
                numbers[row] = number;
        }
    });
    if (std::ranges::all_of(blocks, [](const LabelSet& block) { return block.size() == 0; }))
        return std::make_shared<Column>(Attribute{name}, std::move(numbers));
    return computedLabels(name, blocks, std::move(codes), numbers);
}

std::vector<RowIndex> rowsWhere(const Dataset& table, const std::string& condition, const RunContext& context)
{
    std::vector<char> holds(table.rowCount());
    evaluateRows(table, resolveExpression(table, condition), context,
                 [&](std::size_t row, sqlite3_value* value) { holds[row] = sqlite3_value_double(value) != 0 ? 1 : 0; });
    std::vector<RowIndex> rows;
    for (RowIndex row = 0; row < holds.size(); ++row) {
        if (holds[row] != 0)
            rows.push_back(row);
    }
    return rows;
}

} // namespace thymus
