#include "core/data/column.h"

#include "core/base/text.h"
#include "core/data/sparse.h"
#include "core/math/sorting.h"

#include <QDateTime>

#include <cmath>

namespace thymus {

std::string typeKey(ColumnType type)
{
    switch (type) {
    case ColumnType::Numeric:
        return "numeric";
    case ColumnType::Nominal:
        return "nominal";
    case ColumnType::Text:
        return "text";
    case ColumnType::Date:
        return "date";
    case ColumnType::Sparse:
        return "sparse";
    }
    return {};
}

std::string valueText(ColumnType type, double value)
{
    if (type != ColumnType::Date)
        return formatNumber(value);
    const QDateTime moment = QDateTime::fromMSecsSinceEpoch(std::llround(value * 1000), Qt::UTC);
    const char* format = moment.time() == QTime(0, 0) ? "yyyy-MM-dd"
                         : moment.time().msec() == 0  ? "yyyy-MM-dd HH:mm:ss"
                                                      : "yyyy-MM-dd HH:mm:ss.zzz";
    return moment.toString(format).toStdString();
}

Column::Column(Attribute attribute, Buffer<double> numbers)
    : Column(std::make_shared<const Attribute>(std::move(attribute)), std::move(numbers))
{
}

Column::Column(Attribute attribute, Buffer<Code> codes)
    : Column(std::make_shared<const Attribute>(std::move(attribute)), std::move(codes))
{
}

Column::Column(std::shared_ptr<const Attribute> attribute, Buffer<double> numbers)
    : m_attribute(std::move(attribute)), m_numbers(std::move(numbers))
{
}

Column::Column(std::shared_ptr<const Attribute> attribute, Buffer<Code> codes)
    : m_attribute(std::move(attribute)), m_codes(std::move(codes))
{
}

Column::Column(std::shared_ptr<const Attribute> attribute, SparseCells cells)
    : m_attribute(std::move(attribute)),
      m_codes(cells.textCodes),
      m_sparse(std::make_shared<const SparseCells>(std::move(cells)))
{
    for (Code& code : m_codes)
        code = code == missingCode ? missingCode : unseenCode;
}

bool Column::isMissing(std::size_t row) const
{
    return isNumeric() ? std::isnan(m_numbers[row]) : m_codes[row] == missingCode;
}

std::string Column::cellText(std::size_t row) const
{
    if (isMissing(row) || m_attribute->absent)
        return {};
    if (isNumeric())
        return valueText(m_attribute->type, m_numbers[row]);
    if (m_sparse)
        return std::string(m_sparse->text(row));
    return m_codes[row] == unseenCode ? phrase("(unseen)") : m_attribute->labels[m_codes[row]];
}

std::span<const RowIndex> Column::risingRows() const
{
    std::call_once(m_sorted, [this] { m_risingRows = risingOrder(m_numbers); });
    return m_risingRows;
}

} // namespace thymus
