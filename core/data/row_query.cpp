#include "core/data/row_query.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/labels.h"
#include "core/math/sorting.h"

#include <QDateTime>

#include <cmath>

namespace thymus {
namespace {

constexpr std::size_t queryBlock = 16'384;

class CellFilter {
public:
    explicit CellFilter(std::string_view text)
    {
        text = trimmed(text);
        m_missing = text == "?";
        for (const std::string_view sign : {"<=", ">=", "!=", "<", ">", "="}) {
            if (m_sign.empty() && text.starts_with(sign))
                m_sign = sign;
        }
        m_whole = QString::fromUtf8(text);
        m_operand = QString::fromUtf8(trimmed(text.substr(m_sign.size())));
        m_number = parseNumber(QString(m_operand).replace(',', '.').toStdString());
        m_below = m_sign.starts_with('<') || m_sign == "!=";
        m_above = m_sign.starts_with('>') || m_sign == "!=";
        m_equal = m_sign.empty() || (m_sign.ends_with('=') && m_sign != "!=");
    }

    /// Sets the flags of the rows whose cell matches.
    void mark(const Column& column, std::span<char> flags, const RunContext& context) const
    {
        const auto markWhere = [&](const auto& matches) {
            parallelBlocks(flags.size(), queryBlock, [&](std::size_t begin, std::size_t end) {
                context.throwIfStopped();
                for (std::size_t row = begin; row < end; ++row)
                    flags[row] |= static_cast<char>(matches(row));
            });
        };
        if (m_missing) {
            markWhere([&](std::size_t row) { return column.isMissing(row); });
        } else if (!column.isNumeric()) {
            const std::vector<std::string>& labels = column.attribute().labels;
            std::vector<char> matching(labels.size() + 1);
            parallelBlocks(labels.size(), queryBlock, [&](std::size_t begin, std::size_t end) {
                context.throwIfStopped();
                for (std::size_t code = begin; code < end; ++code)
                    matching[code + 1] = static_cast<char>(matchesLabel(labels[code]));
            });
            markWhere([&](std::size_t row) { return matching[column.codes()[row] + 1]; });
        } else if (const auto range = equalRange(column.attribute().type)) {
            markWhere(
                [&](std::size_t row) { return matchesValue(column.numbers()[row], range->first, range->second); });
        }
    }

private:
    bool matchesValue(double value, double low, double high) const
    {
        return (m_below && value < low) || (m_above && value > high) || (m_equal && value >= low && value <= high);
    }

    bool matchesLabel(const std::string& label) const
    {
        const QString text = QString::fromStdString(label);
        if (const std::optional<double> number = m_number && !m_sign.empty() ? parseNumber(label) : std::nullopt)
            return matchesValue(*number, *m_number, *m_number);
        if (m_sign == "=" || m_sign == "!=")
            return (text.compare(m_operand, Qt::CaseInsensitive) == 0) == m_equal;
        // A label may itself start with a sign, as <=50K does.
        return text.contains(m_whole, Qt::CaseInsensitive);
    }

    /// The values that count as equal to the operand: a date without a time stands for its whole day.
    std::optional<std::pair<double, double>> equalRange(ColumnType type) const
    {
        if (type == ColumnType::Numeric)
            return m_number ? std::optional(std::pair(*m_number, *m_number)) : std::nullopt;
        const bool wholeDay = m_operand.size() <= 10;
        const QDateTime moment = QDateTime::fromString(m_operand + (wholeDay ? "T00:00Z" : "Z"), Qt::ISODate);
        if (!moment.isValid())
            return std::nullopt;
        const auto seconds = static_cast<double>(moment.toSecsSinceEpoch());
        return std::pair(seconds, seconds + (wholeDay ? 86'400 : 1) - 1e-4);
    }

    bool m_missing = false;
    std::string_view m_sign;
    QString m_whole;
    QString m_operand;
    std::optional<double> m_number;
    bool m_below = false;
    bool m_above = false;
    bool m_equal = false;
};

std::vector<RowIndex> sortedByColumn(const std::vector<RowIndex>& rows, const ColumnPtr& given, bool descending)
{
    const ColumnPtr column = given->isNumeric() ? given : asNominal(given, given->attribute().labels.size());
    const double sign = descending ? -1 : 1;
    Buffer<double> keys(rows.size());
    std::ranges::transform(rows, keys.begin(), [&](RowIndex row) {
        if (column->isMissing(row))
            return HUGE_VAL;
        return sign * (column->isNumeric() ? column->numbers()[row] : column->codes()[row]);
    });
    std::vector<RowIndex> sorted(rows.size());
    std::ranges::transform(risingOrder(keys), sorted.begin(), [&](RowIndex place) { return rows[place]; });
    return sorted;
}

} // namespace

std::vector<RowIndex> queryRows(const Dataset& table, const RowQuery& query, const RunContext& context)
{
    const bool filtered = !trimmed(query.filter).empty();
    std::vector<char> kept(table.rowCount(), filtered ? 0 : 1);
    const CellFilter filter(query.filter);
    for (std::size_t column = 0; filtered && column < table.columnCount(); ++column) {
        if (query.filterColumn.value_or(column) == column)
            filter.mark(table.column(column), kept, context);
    }
    std::vector<RowIndex> rows;
    for (RowIndex row = 0; row < kept.size(); ++row) {
        if (kept[row] != 0)
            rows.push_back(row);
    }
    context.throwIfStopped();
    return query.sortColumn ? sortedByColumn(rows, table.columns()[*query.sortColumn], query.descending) : rows;
}

} // namespace thymus
