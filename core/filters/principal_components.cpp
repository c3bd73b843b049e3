#include "core/filters/principal_components.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/filters/scaling.h"
#include "core/formula/model_formulas.h"

#include <Eigen/Eigenvalues>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace thymus {
namespace {

/// The decomposition costs the cube of the fewer of rows and columns, and cannot be stopped.
constexpr std::size_t maxPcaSize = 1000;
constexpr std::size_t pcaBlockRows = 256;

/// The numeric predictors, centred and scaled.
struct PcaInputs {
    std::vector<std::size_t> predictors;
    std::vector<Rescale> scales;

    Eigen::MatrixXd cells(const DataView& rows) const
    {
        Eigen::MatrixXd block(rows.rowCount(), predictors.size());
        for (std::size_t place = 0; place < predictors.size(); ++place) {
            const ColumnView column = rows.predictor(predictors[place]);
            for (std::size_t row = 0; row < column.size(); ++row) {
                const double number = column.number(row);
                block(row, place) = std::isnan(number) ? 0 : scales[place].applyTo(number);
            }
        }
        return block;
    }

    /// Each row times the root of its share of the weight, so that X'X is the covariance.
    Eigen::MatrixXd weightedCells(const DataView& rows, double totalWeight) const
    {
        const Eigen::Map<const Eigen::VectorXd> weights(rows.weights().data(), std::ssize(rows.weights()));
        return (weights / totalWeight).cwiseSqrt().asDiagonal() * cells(rows);
    }
};

class FittedComponents : public FittedFilter {
public:
    /// `loadings` has a row for each component.
    FittedComponents(PcaInputs inputs, Matrix loadings, const Schema& schema)
        : m_inputs(std::move(inputs)), m_loadings(std::move(loadings)), m_places(m_loadings.rows())
    {
        std::vector<std::string> taken{schema.target->name};
        for (std::size_t predictor = 0; predictor < schema.predictors.size(); ++predictor) {
            if (!schema.predictors[predictor]->isNumeric()) {
                m_places.push_back(predictor);
                taken.push_back(schema.predictors[predictor]->name);
            }
        }
        while (m_attributes.size() < m_loadings.rows()) {
            const std::string name = freshLabel("PC" + std::to_string(m_attributes.size() + 1), taken);
            m_attributes.push_back(std::make_shared<const Attribute>(Attribute{name}));
        }
    }

    DataView apply(const DataView& rows) const override
    {
        std::vector<Buffer<double>> scores(m_loadings.rows(), Buffer<double>(rows.rowCount(), 0.0));
        parallelBlocks(rows.rowCount(), pcaBlockRows, [&](std::size_t begin, std::size_t end) {
            const Eigen::MatrixXd cells = m_inputs.cells(rows.slice(begin, end));
            // Column by column, so that a row's sum does not depend on the batch that it is in.
            for (std::size_t component = 0; component < scores.size(); ++component) {
                Eigen::Map<Eigen::VectorXd> sums(scores[component].data() + begin, cells.rows());
                for (Eigen::Index place = 0; place < cells.cols(); ++place)
                    sums += m_loadings(component, place) * cells.col(place);
            }
        });
        std::vector<ColumnPtr> columns(scores.size());
        for (std::size_t component = 0; component < scores.size(); ++component)
            columns[component] = std::make_shared<const Column>(m_attributes[component], std::move(scores[component]));
        return rows.selectPredictors(m_places).withPredictors(columns);
    }

    std::vector<std::size_t> sourcesOf(std::size_t output) const override
    {
        return output < m_loadings.rows() ? m_inputs.predictors : std::vector{m_places[output]};
    }

    void describe(ModelFormulas& formulas) const override
    {
        std::vector<Formula> cells;
        for (std::size_t place = 0; place < m_inputs.predictors.size(); ++place) {
            const PredictorFormula& input = formulas.predictors[m_inputs.predictors[place]];
            cells.push_back(ifElse(input.missing, 0, m_inputs.scales[place].formulaOf(input.value)));
            cells.back().named(phrase("%1 centred", input.name));
        }
        formulas.select(m_places);
        for (std::size_t component = 0; component < m_loadings.rows(); ++component) {
            std::vector<Formula> parts(cells.size());
            std::ranges::transform(m_loadings.row(component), cells, parts.begin(), std::multiplies());
            const std::string& name = m_attributes[component]->name;
            const Formula score = formulas.graph().combine(Operation::Sum, std::move(parts)).named(name);
            formulas.predictors[component] = {name, {}, score, formulas.graph().constant(0), score, std::identity()};
        }
    }

    std::string kind() const override { return "components"; }

    Json state() const override
    {
        Json scales = Json::array();
        for (const Rescale& scale : m_inputs.scales)
            scales.push_back(scale.toJson());
        Json loadings = Json::array();
        for (std::size_t component = 0; component < m_loadings.rows(); ++component)
            loadings.push_back(std::vector(m_loadings.row(component).begin(), m_loadings.row(component).end()));
        return {{"predictors", m_inputs.predictors}, {"scales", std::move(scales)}, {"loadings", std::move(loadings)}};
    }

private:
    PcaInputs m_inputs;
    Matrix m_loadings;
    /// For each output, the input that it is. A component only borrows the place of one.
    std::vector<std::size_t> m_places;
    std::vector<std::shared_ptr<const Attribute>> m_attributes;
};

/// Constant columns are left out.
PcaInputs pcaInputsOf(const DataView& rows, PcaOptions::Method method)
{
    const std::vector<std::size_t> numeric = predictorsWhere(rows, &Attribute::isNumeric);
    std::vector<Rescale> scales(numeric.size());
    parallelFor(numeric.size(), [&](std::size_t place) { scales[place] = standardScale(rows, numeric[place]); });
    PcaInputs inputs;
    for (std::size_t place = 0; place < numeric.size(); ++place) {
        if (scales[place].spread > 0) {
            inputs.predictors.push_back(numeric[place]);
            inputs.scales.push_back(
                {scales[place].centre, method == PcaOptions::Method::Correlation ? scales[place].spread : 1});
        }
    }
    return inputs;
}

/// Only the lower triangle. The parts are added in order, so that the sum does not depend on threads.
Eigen::MatrixXd covarianceOf(const DataView& rows, const PcaInputs& inputs, double totalWeight,
                             const RunContext& context)
{
    constexpr std::size_t mostParts = 8;
    const auto size = std::ssize(inputs.predictors);
    const std::size_t partRows = pcaBlockRows * blockCount(rows.rowCount(), mostParts * pcaBlockRows);
    std::vector<Eigen::MatrixXd> parts(blockCount(rows.rowCount(), partRows), Eigen::MatrixXd::Zero(size, size));
    parallelBlocks(rows.rowCount(), partRows, [&](std::size_t begin, std::size_t end) {
        for (std::size_t first = begin; first < end; first += pcaBlockRows) {
            context.throwIfStopped();
            const Eigen::MatrixXd cells =
                inputs.weightedCells(rows.slice(first, std::min(end, first + pcaBlockRows)), totalWeight);
            parts[begin / partRows].selfadjointView<Eigen::Lower>().rankUpdate(cells.transpose());
        }
    });
    for (std::size_t part = 1; part < parts.size(); ++part)
        parts.front() += parts[part];
    return parts.front();
}

struct PrincipalAxes {
    /// Of the variance, for every component that has some, falling.
    std::vector<double> shares;
    /// Of the kept components.
    Matrix loadings = {};
};

PrincipalAxes principalAxesOf(const DataView& rows, const PcaInputs& inputs, const PcaOptions& options,
                              const RunContext& context)
{
    const double totalWeight = std::accumulate(rows.weights().begin(), rows.weights().end(), 0.0);
    // With more columns than rows, XX' is the smaller matrix. For its eigenvector u, X'u is that of X'X.
    const bool wide = inputs.predictors.size() > rows.rowCount();
    const Eigen::MatrixXd cells = wide ? inputs.weightedCells(rows, totalWeight) : Eigen::MatrixXd();
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
        wide ? Eigen::MatrixXd(cells * cells.transpose()) : covarianceOf(rows, inputs, totalWeight, context));
    const Eigen::VectorXd variances = solver.eigenvalues().reverse();

    constexpr double roundingShare = 1e-12;
    PrincipalAxes axes;
    std::size_t kept = 0;
    double explained = 0;
    for (const double variance : variances) {
        const double share = variance / variances.sum();
        if (!(share > roundingShare))
            break;
        kept += explained < options.variance / 100 - roundingShare ? 1 : 0;
        explained += axes.shares.emplace_back(share);
    }
    axes.loadings = Matrix(options.top > 0 ? std::min<std::size_t>(kept, options.top) : kept, inputs.predictors.size());
    for (std::size_t component = 0; component < axes.loadings.rows(); ++component) {
        Eigen::VectorXd axis = solver.eigenvectors().col(variances.size() - 1 - component);
        if (wide)
            axis = (cells.transpose() * axis).normalized();
        // The sign is free. A fixed rule lets the folds agree on it.
        if (axis.maxCoeff() < -axis.minCoeff() - 1e-9)
            axis = -axis;
        std::copy(axis.begin(), axis.end(), axes.loadings.row(component).begin());
    }
    return axes;
}

StepReport componentsReport(const PrincipalAxes& axes, const PcaInputs& inputs, const Schema& schema)
{
    constexpr std::size_t mostListed = 30;
    StepReport report{
        PcaOptions::id,
        {},
        phrase("Variance, %"),
        Table{.title = phrase("Components"),
              .header = {phrase("Column")},
              .rows = {{phrase("Variance, %")}, {phrase("Cumulative, %")}},
              .note = phrase("Under the variance are each kept component's coefficients, whose squares add up to 1.")}};
    Table& table = report.table;
    for (const std::size_t predictor : inputs.predictors)
        table.rows.push_back({schema.predictors[predictor]->name});
    double explained = 0;
    for (std::size_t component = 0; component < axes.shares.size(); ++component) {
        const RankedColumn& ranked = report.ranking.emplace_back(RankedColumn{
            "PC" + std::to_string(component + 1), 100 * axes.shares[component], component < axes.loadings.rows()});
        if (!ranked.kept || component >= mostListed)
            continue;
        table.header.push_back(ranked.name);
        table.rows[0].push_back(formatFixed(ranked.score, 1));
        table.rows[1].push_back(formatFixed(explained += ranked.score, 1));
        for (std::size_t place = 0; place < inputs.predictors.size(); ++place)
            table.rows[place + 2].push_back(formatFixed(axes.loadings(component, place), 3));
    }
    if (axes.loadings.rows() > mostListed)
        table.note += ' ' + phrase("The first %1 of %2 are listed.", mostListed, axes.loadings.rows());
    return report;
}

} // namespace

void PcaOptions::declare(Parameters& parameters)
{
    parameters.choice(method,
                      {"method", phrase("Method"),
                       phrase("The correlation matrix gives each column the same variance. Use the covariance matrix "
                              "only if all columns have the same unit.")},
                      {{Method::None, "none", phrase("Keep the columns")},
                       {Method::Correlation, "correlation", phrase("Correlation matrix")},
                       {Method::Covariance, "covariance", phrase("Covariance matrix")}});
    parameters.real(
        variance, {"variance", phrase("Variance, %"), phrase("The kept components explain this much of the variance.")},
        1, 100);
    parameters.integer(top, {"top", phrase("Maximum components"), phrase("With 0, the variance decides.")}, 0,
                       static_cast<int>(maxPcaSize));
}

FittedFilterPtr fitPrincipalComponents(const StepInput& input)
{
    const auto options = optionsForAll<PcaOptions>(input.preparation);
    if (options.method == PcaOptions::Method::None)
        return nullptr;
    const DataView& rows = input.training;
    PcaInputs inputs = pcaInputsOf(rows, options.method);
    if (std::min(inputs.predictors.size(), rows.rowCount()) > maxPcaSize)
        throw Error(phrase("PCA takes at most %1 numeric columns, or at most %1 rows. Put attribute selection before "
                           "it, or set some columns aside.",
                           maxPcaSize));
    PrincipalAxes axes =
        inputs.predictors.empty() ? PrincipalAxes() : principalAxesOf(rows, inputs, options, input.context);
    if (axes.shares.empty()) {
        input.context.warn(phrase("PCA does nothing, since no numeric predictor varies."));
        return nullptr;
    }
    if (input.log != nullptr)
        input.log->reports.push_back(componentsReport(axes, inputs, rows.schema()));
    return std::make_shared<FittedComponents>(std::move(inputs), std::move(axes.loadings), rows.schema());
}

FittedFilterPtr loadPrincipalComponents(const Json& state, const Schema& schema)
{
    PcaInputs inputs{storedPredictors(state.at("predictors"), schema), {}};
    for (const std::size_t predictor : inputs.predictors) {
        requireStored(schema.predictors[predictor]->isNumeric(), "column type");
        inputs.scales.push_back(Rescale::fromJson(state.at("scales").at(inputs.scales.size())));
    }
    const Json& stored = state.at("loadings");
    requireStored(stored.is_array() && !stored.empty() &&
                      stored.size() <= std::min(maxPcaSize, inputs.predictors.size()),
                  "components");
    Matrix loadings(stored.size(), inputs.predictors.size());
    for (std::size_t component = 0; component < loadings.rows(); ++component)
        std::ranges::copy(storedNumbers(stored[component], loadings.columns()), loadings.row(component).begin());
    requireStored(std::ranges::all_of(loadings.cells(), [](double loading) { return std::abs(loading) < 2; }),
                  "loadings");
    return std::make_shared<FittedComponents>(std::move(inputs), std::move(loadings), schema);
}

} // namespace thymus
