#include "core/io/sheets/xls.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/table_limits.h"
#include "core/io/sheets/compound_file.h"
#include "core/io/sheets/number_style.h"

#include <QString>

#include <bit>
#include <set>

// The records are those of [MS-XLS], section 2.4. FreeXL, the only reader that Debian has, skips the results of
// formulas and merged cells without a word.
namespace thymus {
namespace {

enum class BiffType : quint16 {
    Formula = 0x06,
    End = 0x0A,
    Date1904 = 0x22,
    FilePass = 0x2F,
    Continue = 0x3C,
    Sheet = 0x85,
    MulRk = 0xBD,
    RichLabel = 0xD6,
    Style = 0xE0,
    MergeCells = 0xE5,
    Strings = 0xFC,
    SharedLabel = 0xFD,
    Number = 0x203,
    Label = 0x204,
    BoolErr = 0x205,
    FormulaText = 0x207,
    Rk = 0x27E,
    Format = 0x41E,
    Begin = 0x809
};

/// Reads records field by field. A long one goes on in the Continue records after it.
class BiffRecords {
public:
    BiffRecords(std::string_view stream, std::size_t offset) : m_stream(stream), m_next(offset) {}

    BiffType next()
    {
        const auto type = static_cast<BiffType>(littleEndianAt<quint16>(m_stream, m_next));
        const std::size_t size = littleEndianAt<quint16>(m_stream, m_next + 2);
        m_data = m_stream.substr(m_next + 4, size);
        m_next += 4 + size;
        return type;
    }

    std::size_t left() const { return m_data.size(); }
    bool hasMore() const { return !m_data.empty() || BiffRecords(*this).next() == BiffType::Continue; }

    template <class Number>
    Number take()
    {
        goOn();
        const auto number = littleEndianAt<Number>(m_data, 0);
        m_data.remove_prefix(sizeof number);
        return number;
    }

    void skip(std::size_t count)
    {
        while (count > 0) {
            goOn();
            const std::size_t step = std::min(count, m_data.size());
            m_data.remove_prefix(step);
            count -= step;
        }
    }

    /// After its length. Each record states anew whether its characters take one byte or two.
    std::string takeText(std::size_t length)
    {
        auto flags = take<quint8>();
        const std::size_t formatRuns = (flags & 8) != 0 ? take<quint16>() : 0;
        const std::size_t phonetics = (flags & 4) != 0 ? take<quint32>() : 0;
        QString text;
        for (; length > 0; --length) {
            if (m_data.empty())
                flags = take<quint8>();
            text += QChar((flags & 1) != 0 ? take<quint16>() : quint16{take<quint8>()});
        }
        skip(4 * formatRuns + phonetics);
        return textCell(text.toStdString());
    }

private:
    void goOn()
    {
        if (m_data.empty() && next() != BiffType::Continue)
            refuseDamagedWorkbook();
    }

    std::string_view m_stream;
    std::size_t m_next;
    std::string_view m_data;
};

Error unreadableOfficeFile()
{
    return Error(phrase("This Office file has a password, is older than Excel 97, or is no workbook. Save it as XLSX "
                        "or CSV, without a password."));
}

/// Thirty bits of an integer or of a double, which may be in hundredths.
double rkNumber(quint32 bits)
{
    const double number =
        (bits & 2) != 0 ? static_cast<qint32>(bits) >> 2 : std::bit_cast<double>(quint64{bits & ~3U} << 32);
    return (bits & 1) != 0 ? number / 100 : number;
}

class XlsBook {
public:
    XlsBook(std::string stream, const RunContext& context) : m_stream(std::move(stream)), m_context(context)
    {
        constexpr quint16 biff8 = 0x600;
        BiffRecords records(m_stream, 0);
        if (records.next() != BiffType::Begin || records.take<quint16>() != biff8)
            throw unreadableOfficeFile();
        for (BiffType type = records.next(); type != BiffType::End; type = records.next())
            takeGlobal(type, records);
        workbook.read = [this](std::size_t sheet) { return readSheet(m_offsets[sheet]); };
    }
    XlsBook(const XlsBook&) = delete;

    Workbook workbook;

private:
    /// By row and column, since they may come in any order.
    using Cells = std::map<quint16, std::map<quint16, std::string>>;

    void takeGlobal(BiffType type, BiffRecords& records)
    {
        if (type == BiffType::FilePass)
            throw unreadableOfficeFile();
        if (type == BiffType::Date1904) {
            m_styles.countsFrom1904 = records.take<quint16>() != 0;
        } else if (type == BiffType::Format) {
            const auto id = records.take<quint16>();
            m_styles.addFormat(id, records.takeText(records.take<quint16>()));
        } else if (type == BiffType::Style) {
            records.skip(2);
            m_styles.addStyle(records.take<quint16>());
        } else if (type == BiffType::Sheet) {
            const auto offset = records.take<quint32>();
            const bool hidden = (records.take<quint8>() & 3) != 0;
            if (const bool isWorksheet = records.take<quint8>() == 0; isWorksheet) {
                m_offsets.push_back(offset);
                workbook.hidden.push_back(hidden);
                workbook.names.push_back(records.takeText(records.take<quint8>()));
            }
        } else if (type == BiffType::Strings) {
            records.skip(4);
            for (auto count = records.take<quint32>(); count > 0 && records.hasMore(); --count)
                m_strings.push_back(records.takeText(records.take<quint16>()));
        }
    }

    std::string formulaResult(BiffRecords& records, std::size_t style) const
    {
        // Any result but a number is marked by its two highest bytes, and has its kind in the lowest.
        const auto bits = records.take<quint64>();
        if (bits >> 48 != 0xFFFF)
            return m_styles.cell(std::bit_cast<double>(bits), style);
        if (const quint64 kind = bits & 0xFF; kind != 0)
            return kind == 1 ? booleanCell((bits >> 16 & 0xFF) != 0) : kind == 2 ? errorCell : "";
        // A text follows, perhaps after the record of a shared formula.
        BiffRecords after = records;
        for (int step = 0; step < 3; ++step) {
            const BiffType type = after.next();
            if (type == BiffType::FormulaText)
                return after.takeText(after.take<quint16>());
            if (type == BiffType::Formula || type == BiffType::End)
                break;
        }
        return {};
    }

    std::string takeValue(BiffType type, BiffRecords& records) const
    {
        const auto style = records.take<quint16>();
        if (type == BiffType::Number)
            return m_styles.cell(std::bit_cast<double>(records.take<quint64>()), style);
        if (type == BiffType::Rk || type == BiffType::MulRk)
            return m_styles.cell(rkNumber(records.take<quint32>()), style);
        if (type == BiffType::Formula)
            return formulaResult(records, style);
        if (type == BiffType::BoolErr) {
            const bool value = records.take<quint8>() != 0;
            return records.take<quint8>() != 0 ? errorCell : booleanCell(value);
        }
        if (type != BiffType::SharedLabel)
            return records.takeText(records.take<quint16>());
        const auto index = records.take<quint32>();
        if (index >= m_strings.size())
            refuseDamagedWorkbook();
        return m_strings[index];
    }

    SheetText readSheet(std::size_t offset) const
    {
        using enum BiffType;
        static const std::set cellTypes{Formula, MulRk, RichLabel, SharedLabel, Number, Label, BoolErr, Rk};
        constexpr std::size_t rkSize = 6;
        SheetText sheet;
        Cells cells;
        std::size_t bytes = 0;
        BiffRecords records(m_stream, offset);
        records.next();
        // A chart inside the sheet has a beginning, cells and an end of its own.
        for (int depth = 1; depth > 0;) {
            m_context.throwIfStopped();
            const BiffType type = records.next();
            depth += type == Begin ? 1 : type == End ? -1 : 0;
            if (depth == 1 && type == MergeCells) {
                for (auto count = records.take<quint16>(); count > 0; --count) {
                    SheetText::MergedCells& area = sheet.merged.emplace_back();
                    for (std::size_t* edge : {&area.top, &area.bottom, &area.left, &area.right})
                        *edge = records.take<quint16>();
                }
            } else if (depth == 1 && cellTypes.contains(type)) {
                auto& row = cells[records.take<quint16>()];
                auto column = records.take<quint16>();
                do
                    requireTextLimit(bytes += (row[column++] = takeValue(type, records)).size());
                while (type == MulRk && records.left() >= rkSize);
            }
        }
        for (const auto& [number, row] : cells) {
            SheetRow line;
            for (const auto& [column, cell] : row)
                line.put(column, cell);
            sheet.addRow(number, line.text, line.width);
        }
        return sheet;
    }

    std::string m_stream;
    const RunContext& m_context;
    std::vector<std::size_t> m_offsets;
    std::vector<std::string> m_strings;
    NumberStyles m_styles;
};

} // namespace

bool isXls(const TableSource& source)
{
    return source.start().starts_with("\xD0\xCF\x11\xE0");
}

OpenedTable openXls(const TableSource& source)
{
    if (source.bytes.size() > maxUnpackedMegabytes << 20)
        throw Error(phrase("The workbook is larger than the limit of %1 MB. Save it as CSV.", maxUnpackedMegabytes));
    Buffer<char> scratch;
    std::optional<std::string> stream = compoundStream(source.bytes.read(0, source.bytes.size(), scratch), "workbook");
    if (!stream)
        throw unreadableOfficeFile();
    return openSheet(XlsBook(std::move(*stream), source.context).workbook, source);
}

} // namespace thymus
