#include "core/io/output/xlsx_writer.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/io/output/xlsx_rows.h"
#include "core/io/output/zip_writer.h"

#include <QFile>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <xlsxwriter.h>

#include <cmath>
#include <map>
#include <set>

namespace thymus {
namespace {

/// libxlsxwriter writes only to a file that it opens itself, so the workbook is made in a scratch folder.
class WorkbookWriter {
public:
    explicit WorkbookWriter(std::filesystem::path path)
        : m_path(std::move(path)), m_draft(QFile::encodeName(m_scratch.filePath("book.xlsx")).toStdString())
    {
        QByteArray folder = QFile::encodeName(m_scratch.path());
        lxw_workbook_options options{};
        options.constant_memory = LXW_TRUE;
        options.tmpdir = folder.data();
        if (m_scratch.isValid())
            m_book.reset(workbook_new_opt(m_draft.c_str(), &options));
        require(m_book ? LXW_NO_ERROR : LXW_ERROR_CREATING_TMPFILE);
    }

    void add(const XlsxSheet& sheet)
    {
        const std::size_t rowCount = sheet.rows.size() + sheet.moreRows;
        if (rowCount > LXW_ROW_MAX || (!sheet.rows.empty() && sheet.rows.front().size() > LXW_COL_MAX))
            throw Error(phrase("Cannot write %1: a sheet holds at most %2 rows and %3 columns. Save as CSV instead.",
                               m_path.string(), LXW_ROW_MAX, LXW_COL_MAX));
        lxw_worksheet* target = workbook_add_worksheet(m_book.get(), legalName(sheet.name).c_str());
        require(target ? LXW_NO_ERROR : LXW_ERROR_CREATING_TMPFILE);
        worksheet_freeze_panes(target, 1, 0);
        fitColumns(target, sheet.rows, sheet.widths);
        for (lxw_row_t row = 0; row < (sheet.plainRows ? sheet.rows.size() : rowCount); ++row)
            writeRow(target, row, row < sheet.rows.size() ? sheet.rows[row] : sheet.rowAt(row - sheet.rows.size()));
    }

    /// `sheets` are those that were added.
    void commit(const std::vector<XlsxSheet>& sheets)
    {
        require(workbook_close(m_book.release()));
        for (std::size_t index = 0; index < sheets.size(); ++index) {
            if (!sheets[index].plainRows)
                continue;
            rewriteZipMember(m_draft, "xl/worksheets/sheet" + std::to_string(index + 1) + ".xml",
                             [&](std::string shell, const ByteSink& sink) {
                                 writeWithPlainRows(std::move(shell), sheets[index], m_path, sink);
                             });
        }
        writeFile(m_path, FileBytes(m_draft).view());
    }

private:
    void require(lxw_error error) const
    {
        if (error != LXW_NO_ERROR)
            throw Error(phrase("Cannot write %1: %2", m_path.string(), lxw_strerror(error)));
    }

    std::string legalName(const std::string& wanted)
    {
        static const QRegularExpression forbidden(R"([\[\]:*?/\\'\x00-\x1f])");
        const std::u32string base = QString::fromStdString(wanted).replace(forbidden, " ").trimmed().toStdU32String();
        for (int copy = 1;; ++copy) {
            const std::string suffix = copy == 1 && !base.empty() ? "" : " (" + std::to_string(copy) + ')';
            std::string name =
                QString::fromStdU32String(base.substr(0, LXW_SHEETNAME_MAX - suffix.size())).toStdString() + suffix;
            if (m_names.insert(looseName(name)).second)
                return name;
        }
    }

    static void fitColumns(lxw_worksheet* sheet, const std::vector<XlsxRow>& rows, const std::vector<double>& given)
    {
        std::vector<std::size_t> widths;
        for (const XlsxRow& row : rows) {
            widths.resize(std::max(widths.size(), row.size()), 10);
            for (std::size_t column = 0; column < row.size(); ++column) {
                if (const auto* text = std::get_if<std::string>(&row[column]))
                    widths[column] = std::clamp<std::size_t>(text->size() + 2, widths[column], 48);
            }
        }
        for (lxw_col_t column = 0; column < std::min<std::size_t>(widths.size(), LXW_COL_MAX); ++column)
            worksheet_set_column(sheet, column, column,
                                 column < given.size() ? given[column] : static_cast<double>(widths[column]), nullptr);
    }

    lxw_format* formatOf(XlsxStyled::Look look)
    {
        using enum XlsxStyled::Look;
        lxw_format*& format = m_formats[look];
        if (format != nullptr || look == Plain)
            return format;
        format = workbook_add_format(m_book.get());
        if (look == Field || look == TextField) {
            format_set_bg_color(format, 0xFFF8DC);
            format_set_border(format, LXW_BORDER_THIN);
            format_set_border_color(format, 0xC8CCD4);
        } else {
            format_set_bold(format);
        }
        if (look == Warning)
            format_set_font_color(format, 0xB91C1C);
        else if (look != Heading)
            format_set_align(format, LXW_ALIGN_LEFT);
        if (look == Probability || look == TextField)
            format_set_num_format(format, look == Probability ? "0.0000" : "@");
        return format;
    }

    void writeStyled(lxw_worksheet* sheet, lxw_row_t row, lxw_col_t column, const XlsxStyled& cell)
    {
        // With the usual stored result of 0, LibreOffice would not calculate the formula.
        require(cell.isFormula
                    ? worksheet_write_formula_str(sheet, row, column, cell.text.c_str(), formatOf(cell.look), "")
                    : worksheet_write_string(sheet, row, column, cell.text.c_str(), formatOf(cell.look)));
        if (cell.choices.empty())
            return;
        std::string choices = cell.choices;
        lxw_data_validation list{};
        list.validate = LXW_VALIDATION_TYPE_LIST_FORMULA;
        list.value_formula = choices.data();
        list.show_error = LXW_VALIDATION_OFF;
        require(worksheet_data_validation_cell(sheet, row, column, &list));
    }

    void writeRow(lxw_worksheet* sheet, lxw_row_t row, const XlsxRow& cells)
    {
        lxw_format* format = row == 0 ? formatOf(XlsxStyled::Look::Heading) : nullptr;
        for (lxw_col_t column = 0; column < static_cast<lxw_col_t>(cells.size()); ++column) {
            if (const auto* text = std::get_if<std::string>(&cells[column]))
                require(worksheet_write_string(sheet, row, column, text->c_str(), format));
            else if (const auto* styled = std::get_if<XlsxStyled>(&cells[column]))
                writeStyled(sheet, row, column, *styled);
            else if (const double number = std::get<double>(cells[column]); std::isfinite(number))
                require(worksheet_write_number(sheet, row, column, number, format));
        }
    }

    std::filesystem::path m_path;
    QTemporaryDir m_scratch;
    std::string m_draft;
    std::unique_ptr<lxw_workbook, decltype(&lxw_workbook_free)> m_book{nullptr, lxw_workbook_free};
    std::map<XlsxStyled::Look, lxw_format*> m_formats;
    /// Excel keeps this name for itself.
    std::set<std::string> m_names{"history"};
};

} // namespace

XlsxSheet plainSheet(std::string name, const std::vector<std::string>& header, std::size_t rows,
                     std::function<XlsxRow(std::size_t)> rowAt)
{
    return {std::move(name), {XlsxRow(header.begin(), header.end())}, rows, std::move(rowAt), {}, true};
}

void writeXlsx(const std::filesystem::path& path, const std::vector<XlsxSheet>& sheets)
{
    WorkbookWriter writer(path);
    for (const XlsxSheet& sheet : sheets)
        writer.add(sheet);
    writer.commit(sheets);
}

} // namespace thymus
