#pragma once

#include "core/eval/trained_model.h"

#include <QStringList>

// Runs exported models in the programs that they are for. A failure throws `std::runtime_error`.
namespace thymus::test {

/// Cells as a file has them. An empty one is NULL or None.
struct RawRows {
    QStringList names;
    std::vector<QStringList> cells;
    /// These columns are given as numbers; the others as text.
    QStringList typed = {};

    std::string csv() const;
};

struct HostAnswer {
    /// Empty if the row got no answer.
    QString predicted;
    std::vector<double> probabilities;
};

using HostAnswers = std::vector<HostAnswer>;

struct ExportCase {
    QString name;
    TrainedModel model;
    RawRows rows;
};

class ExportHost {
public:
    /// "python", "sqlite", "postgresql", "mysql" or "libreoffice". Null if the program is not installed. A database
    /// server lives as long as the host, and listens only on a socket in its own temporary folder.
    static std::unique_ptr<ExportHost> start(const QString& name);
    virtual ~ExportHost() = default;

    /// For each case, the answers of its exported model. The workbook gives one more: the first row as a typed case.
    virtual std::vector<HostAnswers> run(const std::vector<ExportCase>& cases) = 0;
};

} // namespace thymus::test
