#include "core/predict/new_rows_reader.h"

#include "core/base/parallel.h"
#include "core/io/edits/column_edits.h"
#include "core/io/edits/edited_table.h"
#include "core/io/formats.h"

namespace thymus {
namespace {

/// The edits that were given for the new rows themselves. The output then shows the edited table.
LoadedTable withOwnEdits(LoadedTable table, const Schema& schema, const ReadOptions& options, const RunContext& context)
{
    if (options.edits.empty())
        return table;
    SourceRows rows;
    rows.add(table.cells, table.dataset.rowCount());
    EditedTable edited(table.dataset, rows);
    for (const TableEdit& edit : options.edits)
        edited.apply(edit, options, context);
    for (const Finding& finding : edited.findings)
        context.warn(finding.text);
    table.cells = cellsOfDataset(edited.table);
    table.dataset = withTypesOf(schema, edited.table);
    return table;
}

} // namespace

NewRowsReader::NewRowsReader(std::filesystem::path path, const Schema& schema, ReadOptions options, RunContext context,
                             Mapping mapping)
    : m_path(std::move(path)),
      m_schema(schema),
      m_options(std::move(options)),
      m_context(std::move(context)),
      m_mapping(std::move(mapping))
{
    m_folder = readFolder(m_path, m_options, m_context);
    if (!m_folder)
        open(TextBytes(m_path), m_path);
}

NewRowsReader::NewRowsReader(const TextBytes& bytes, std::filesystem::path name, const Schema& schema,
                             ReadOptions options, RunContext context)
    : m_path(std::move(name)), m_schema(schema), m_options(std::move(options)), m_context(std::move(context))
{
    open(bytes, {});
}

void NewRowsReader::open(const TextBytes& bytes, const std::filesystem::path& path)
{
    std::vector<std::string> expected = m_schema.predictorNames();
    for (std::string& name : expected) {
        if (const auto mapped = m_mapping.columns.find(name);
            mapped != m_mapping.columns.end() && !m_mapping.remembered)
            name = mapped->second;
    }
    const TableSource source{bytes, path, m_options, m_context, std::move(expected)};
    m_opened = namingFile(m_path, [&] { return openTable(source); });
    const std::vector<std::string> names = m_opened->columnNames();
    const std::vector<FoundColumn> found =
        namingFile(m_path, [&] { return findColumns(names, columnNamesOf(m_schema), m_mapping); });
    std::vector<const Attribute*> trained(names.size());
    m_roles.resize(names.size(), Role::Ignored);
    for (std::size_t place = 0; place < found.size(); ++place) {
        if (const std::optional<std::size_t> column = found[place].column) {
            const bool isPredictor = place < m_schema.predictors.size();
            trained[*column] = isPredictor ? m_schema.predictors[place].get() : m_schema.target.get();
            m_roles[*column] = isPredictor ? Role::Predictor : Role::Class;
        }
    }
    m_plan = namingFile(m_path, [&] { return planColumns(*m_opened, m_options, trained); });
    if (m_options.edits.empty())
        planPieces(m_schema);
}

void NewRowsReader::planPieces(const Schema& schema)
{
    // Each piece looks its labels up among the model's, so many labels call for larger pieces.
    constexpr std::size_t labelsForEachPart = 200;
    std::size_t labels = 0;
    for (const auto& predictor : schema.predictors)
        labels += predictor->isText() ? 0 : predictor->labels.size();
    m_partsInPiece = 1 + labels / labelsForEachPart;
    for (std::size_t column = 0; column < m_roles.size(); ++column) {
        const ColumnType type = m_plan.rules[column].forced.value_or(ColumnType::Text);
        if ((type == ColumnType::Numeric || type == ColumnType::Date) &&
            m_plan.cells[column].kind == CellPlan::Kind::Labels)
            return;
    }
    const std::size_t pieces = blockCount(m_opened->rows->partCount(), m_partsInPiece);
    m_pieceCount = pieces >= 2 * threadCount() ? pieces : 1;
}

NewRowsReader::Piece NewRowsReader::readParts(std::shared_ptr<TextRows> rows, const TablePlan& plan,
                                              const RunContext& context) const
{
    TypedTable typed = namingFile(m_path, [&] { return readColumns(*rows, plan, context); });
    return {{typed.dataset(m_roles), rows}, std::move(typed), std::move(rows)};
}

LoadedTable NewRowsReader::readAll()
{
    if (m_folder) {
        warnOf(m_folder->findings, m_path, m_context);
        return withOwnEdits(*m_folder, m_schema, m_options, m_context);
    }
    Piece whole = readParts(m_opened->rows, m_plan, m_context);
    note(whole);
    finish();
    return withOwnEdits({whole.table.dataset, whole.table.cells, m_opened->format, m_opened->findings}, m_schema,
                        m_options, m_context);
}

NewRowsReader::Piece NewRowsReader::read(std::size_t piece) const
{
    TablePlan plan = m_plan;
    for (std::size_t column = 0; column < m_roles.size(); ++column) {
        if (m_roles[column] == Role::Ignored)
            plan.cells[column].kind = CellPlan::Kind::Skip;
    }
    return readParts(m_opened->rows->slice(piece * m_partsInPiece, m_partsInPiece), plan, m_context.withProgress({}));
}

void NewRowsReader::note(const Piece& piece)
{
    m_report.add(piece.typed, piece.rows);
}

void NewRowsReader::finish()
{
    std::vector<bool> wanted(m_roles.size());
    std::transform(m_roles.begin(), m_roles.end(), wanted.begin(), [](Role role) { return role != Role::Ignored; });
    namingFile(m_path, [&] { m_report.finish(m_plan, wanted, *m_opened); });
    warnOf(m_opened->findings, m_path, m_context);
}

} // namespace thymus
