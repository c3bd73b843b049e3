#include "core/io/records/sqlite_table.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/records/cell_text.h"
#include "core/io/records/file_on_disk.h"

#include <QByteArray>
#include <sqlite3.h>

namespace thymus {
namespace {

class SqliteFile {
public:
    SqliteFile(const std::filesystem::path& path, const RunContext& context) : m_context(context)
    {
        // Unless it has a log with later changes, SQLite need not make its files of locks beside it.
        std::error_code absent;
        const bool logged = std::filesystem::exists(path.string() + "-wal", absent) ||
                            std::filesystem::exists(path.string() + "-journal", absent);
        const std::string address =
            "file:" + QByteArray::fromStdString(path.string()).toPercentEncoding().toStdString() +
            (logged ? "" : "?immutable=1");
        sqlite3* database = nullptr;
        const int status = sqlite3_open_v2(address.c_str(), &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr);
        m_database.reset(database);
        require(status == SQLITE_OK);
        // A file's own formulas, as in generated columns, get no function with side effects.
        sqlite3_db_config(database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    }

    using RowVisitor = std::function<void(sqlite3_stmt*)>;

    void forEachRow(const std::string& query, const RowVisitor& visit, const RowVisitor& before = {}) const
    {
        sqlite3_stmt* prepared = nullptr;
        require(sqlite3_prepare_v2(m_database.get(), query.c_str(), -1, &prepared, nullptr) == SQLITE_OK);
        const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement(prepared, sqlite3_finalize);
        if (before)
            before(prepared);
        for (int status = sqlite3_step(prepared); status != SQLITE_DONE; status = sqlite3_step(prepared)) {
            require(status == SQLITE_ROW);
            m_context.throwIfStopped();
            visit(prepared);
        }
    }

private:
    void require(bool done) const
    {
        if (!done)
            throw Error(phrase("SQLite cannot read the database: %1.", sqlite3_errmsg(m_database.get())));
    }

    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> m_database{nullptr, sqlite3_close};
    const RunContext& m_context;
};

std::string sqliteText(sqlite3_stmt* row, int column)
{
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(row, column));
    return text == nullptr ? "" : text;
}

std::string sqliteCell(sqlite3_stmt* row, int column)
{
    const int type = sqlite3_column_type(row, column);
    if (type == SQLITE_FLOAT)
        return numberCell(sqlite3_column_double(row, column));
    return type == SQLITE_BLOB ? "" : textCell(sqliteText(row, column));
}

std::string fromSqliteTable(const std::string& name)
{
    return " FROM \"" + QByteArray::fromStdString(name).replace('"', "\"\"").toStdString() + '"';
}

} // namespace

bool isSqlite(const TableSource& source)
{
    return source.start().starts_with("SQLite format 3");
}

OpenedTable openSqlite(const TableSource& source)
{
    const FileOnDisk file(source);
    const SqliteFile database(file.path(), source.context);
    std::vector<std::string> names;
    database.forEachRow(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND name NOT GLOB 'sqlite_*'",
        [&](sqlite3_stmt* row) { names.push_back(sqliteText(row, 0)); });
    if (names.empty())
        throw Error(phrase("The database has no table."));
    std::vector<std::int64_t> sizes;
    const std::string& wanted = source.options.sheet;
    for (std::size_t index = 0; index < names.size() && wanted.empty(); ++index) {
        database.forEachRow("SELECT count(*)" + fromSqliteTable(names[index]),
                            [&](sqlite3_stmt* row) { sizes.push_back(sqlite3_column_int64(row, 0)); });
    }
    const std::size_t chosen =
        wanted.empty() ? std::ranges::max_element(sizes) - sizes.begin() : namedPart(names, wanted);

    RecordText records;
    const auto addColumns = [&](sqlite3_stmt* query) {
        for (int column = 0; column < sqlite3_column_count(query); ++column)
            records.addColumn(sqlite3_column_name(query, column));
    };
    const auto addRow = [&](sqlite3_stmt* row) {
        for (int column = 0; column < sqlite3_column_count(row); ++column)
            records.set(column, sqliteCell(row, column));
        records.endRow();
    };
    // Without an index, so that the rows keep the table's order.
    database.forEachRow("SELECT *" + fromSqliteTable(names[chosen]) + " NOT INDEXED", addRow, addColumns);
    OpenedTable table = std::move(records).open(source.context);
    noteChosenTable(table, std::move(names), chosen, source.options);
    return table;
}

} // namespace thymus
