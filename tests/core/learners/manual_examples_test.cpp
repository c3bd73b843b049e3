#include "core/base/files.h"
#include "core/eval/training.h"
#include "core/predict/prediction_file.h"
#include "tests/support/reading.h"
#include "tests/support/tables.h"
#include "tests/support/testing.h"

#include <QRegularExpression>

namespace thymus::test {
namespace {

QString manualPage(const QString& name)
{
    return QString::fromUtf8(FileBytes(sourceFile("docs/" + name.toStdString() + ".md")).view()).remove('\r');
}

/// The program gives the results that the worked examples of the manual state.
class ManualExamplesTest : public QObject {
    Q_OBJECT

private slots:
    void theTripsGiveTheStatedProbability_data()
    {
        QTest::addColumn<QString>("page");
        QTest::addColumn<QString>("ignored");
        QTest::addColumn<int>("km");
        QTest::addColumn<QString>("sentence");
        const auto add = [](const char* learner, const char* page, const char* ignored, int km, const char* sentence) {
            QTest::newRow(learner) << page << ignored << km << sentence;
        };
        add("nb:smoothing=none,variance=n-1", "naive-bayes", "", 6, "(0.01180 + 0.00796) = %1.");
        add("miwnb", "weightings", "km", 6, "(0.118 + 0.066) = %1.");
        add("nb", "weightings", "km", 6, "With weights of 1 it is %1,");
        add("aiswnb", "immune-search", "km", 6, "exp(0.15)) = %1.");
        add("tree", "trees", "", 6, "(5 + 2) = %1.");
        add("forest", "trees", "", 6, "P(yes) = %1 to a trip");
        add("logistic:ridge=0", "standard-classifiers", "km wind", 6, "2.71)) = %1.");
        add("knn:k=3", "standard-classifiers", "road wind", 8, "0.41 / 2 = %1.");
        add("svm:kernel=linear", "standard-classifiers", "road wind", 8, "%1 for a trip of 8 km");
    }

    void theTripsGiveTheStatedProbability()
    {
        QFETCH(QString, page);
        QFETCH(QString, ignored);
        QFETCH(int, km);
        QFETCH(QString, sentence);
        QString trips = QRegularExpression("    road,wind.*\n(    .*\n)+").match(manualPage("naive-bayes")).captured();
        ReadOptions options;
        for (const QString& name : ignored.split(' ', Qt::SkipEmptyParts))
            options.set("ignore", name.toStdString());
        const RunContext context;
        const TrainedModel model = trainModel(DataView(readBytes(trips.remove(' ').toStdString(), options).dataset), {},
                                              Spec::parse(QTest::currentDataTag()), context);
        const std::filesystem::path trip = scratchFile("road,wind,km\nwet,weak," + std::to_string(km) + '\n');
        const PredictedFile answer = predictRows(model, readRowsFor(model, trip, {}, {}, context), context);
        VERIFY_CONTAINS(manualPage(page), sentence.arg(answer.probabilities(0, 1), 0, 'f', 2));
    }
};

} // namespace

THYMUS_TEST(ManualExamplesTest)

} // namespace thymus::test

#include "manual_examples_test.moc"
