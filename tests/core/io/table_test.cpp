#include "core/io/output/table.h"
#include "tests/support/testing.h"

namespace thymus::test {

class ReportTableTest : public QObject {
    Q_OBJECT

    const Table m_table{"50% & more", {"Name", "Score"}, {{"=1+1", "-0.5"}, {"[a]_b|<i>\\x{y}", "2"}}};

private slots:
    void cellsStayTextInEveryFormat()
    {
        QCOMPARE(tableAsCsv(m_table), "Name,Score\n\"'=1+1\",-0.5\n[a]_b|<i>\\x{y},2\n");
        QCOMPARE(tableAsMarkdown(m_table),
                 "| Name | Score |\n|:--|--:|\n| =1+1 | -0.5 |\n| \\[a\\]\\_b\\|&lt;i&gt;\\\\x{y} | 2 |\n");
        VERIFY_CONTAINS(QString::fromStdString(tableAsHtml(m_table)), "[a]_b|&lt;i&gt;\\x{y}</td>");
        const QString latex = QString::fromStdString(tableAsLatex(m_table));
        VERIFY_CONTAINS(latex, "\\caption{50\\% \\& more}");
        VERIFY_CONTAINS(latex, "{[}a{]}\\_b\\textbar{}\\textless{}i\\textgreater{}\\textbackslash{}x\\{y\\} & 2 \\\\");
    }

    void latexWrapsLongCellsAndKeepsQuotesStraight()
    {
        const std::string words = "a cell that runs on for more than sixty letters, and off the page";
        const Table table{"", {"Model", "Settings"}, {{"\"a", words}}};
        VERIFY_CONTAINS(
            QString::fromStdString(tableAsLatex(table)),
            QString::fromStdString(R"(\texttt{\char34}a & \parbox[t]{0.6\linewidth}{\raggedright )" + words));
    }
};

THYMUS_TEST(ReportTableTest)

} // namespace thymus::test

#include "table_test.moc"
