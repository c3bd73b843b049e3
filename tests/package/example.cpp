// Trains on one table and prints the class of each row of another.
#include "core/base/error.h"
#include "core/eval/training.h"
#include "core/predict/column_matching.h"

#include <iostream>

int main(int argc, char** argv)
{
    using namespace thymus;
    try {
        if (argc != 3)
            throw UsageError("Usage: example TRAINING NEW");
        const RunContext context;
        const DataView training(readTable(argv[1], {}, context).dataset);
        const TrainedModel trained = trainModel(training, {}, Spec::parse("aiswnb"), context);

        const DataView rows = readMatching(argv[2], trained.schema, {}, {}, context).rows;
        const Matrix probabilities = predictProbabilities(*trained.model, rows, context);
        for (std::size_t row = 0; row < rows.rowCount(); ++row)
            std::cout << trained.schema->classes()[trained.decision.decide(probabilities.row(row))] << '\n';
        return 0;
    } catch (...) {
        std::cerr << describeCurrentException() << '\n';
        return 1;
    }
}
