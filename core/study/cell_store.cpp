#include "core/study/cell_store.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/data/row_ties.h"
#include "core/learners/catalogue.h"
#include "core/study/source_hash.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

FileFormat studyCellFormat()
{
    return {"thymus-study-cell", 1, phrase("study cell")};
}

template <class T>
std::string hashOfValues(std::span<const T> values)
{
    return textHash({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

std::string hashOfCells(const ColumnView& cells)
{
    Buffer<double> values(cells.size());
    for (std::size_t row = 0; row < values.size(); ++row)
        values[row] = cells.isMissing(row) ? missingNumber : cells.isNumeric() ? cells.number(row) : cells.code(row);
    return hashOfValues<double>(values);
}

} // namespace

std::string tableFingerprint(const DataView& rows, const RunContext& context)
{
    std::vector<std::string> parts(rows.predictorCount());
    parallelFor(parts.size(), [&](std::size_t predictor) {
        context.throwIfStopped();
        parts[predictor] = hashOfCells(rows.predictor(predictor));
    });
    parts.insert(parts.end(),
                 {hashOfValues(rows.labels()), hashOfValues(rows.weights()), jsonText(rows.schema().toJson())});
    if (const RowTies* ties = rows.ties())
        parts.insert(parts.end(), {hashOfValues<RowIndex>(ties->groups), hashOfValues<double>(ties->times)});
    return textHash(joined(parts));
}

Json cellKey(const std::string& fingerprint, const Experiment& experiment, const Spec& learner)
{
    Spec complete{learner.id, {}};
    for (const ParameterInfo& parameter : describeParameters(learner)) {
        const bool namesFile = parameter.kind == ParameterInfo::Kind::File && !parameter.value.empty();
        complete.parameters[parameter.text.key] = namesFile ? fileHash(parameter.value) : parameter.value;
    }
    return {{"table", fingerprint},
            {"learner", complete.text()},
            {"preparation", specsToJson(experiment.preparation)},
            {"folds", experiment.plan.spec().text()},
            {"program", coreSourceHash}};
}

CellStore::CellStore(std::filesystem::path folder) : m_folder(std::move(folder))
{
    std::error_code failure;
    std::filesystem::create_directories(m_folder, failure);
    if (failure)
        throw Error(phrase("Cannot make the folder %1: %2.", m_folder.string(), failure.message()));
}

std::filesystem::path CellStore::fileOf(const Json& key) const
{
    return m_folder / (textHash(jsonText(key)) + ".json");
}

StudyCellPtr CellStore::find(const Json& key, const RunContext& context) const
{
    const std::filesystem::path file = fileOf(key);
    StudyCellPtr cell;
    if (std::error_code absent; !std::filesystem::exists(file, absent))
        return cell;
    try {
        readDocument(file, studyCellFormat(), [&](const Json& json) {
            requireStored(jsonText(json.at("key")) == jsonText(key), "key");
            cell = std::make_shared<StudyCell>(StudyCell::fromJson(json));
        });
    } catch (const Error&) {
        context.warn(phrase("The stored result %1 was damaged, so it does not count as done.", file.string()));
    }
    return cell;
}

void CellStore::put(const Json& key, const StudyCell& cell) const
{
    Json json = cell.toJson();
    json["key"] = key;
    writeDocument(fileOf(key), studyCellFormat(), std::move(json));
}

} // namespace thymus
