#include "core/eval/trained_model.h"

#include "core/base/text.h"
#include "core/data/training_profile.h"
#include "core/data/value_ranges.h"
#include "core/eval/plan.h"
#include "core/eval/tuning.h"
#include "core/io/edits/edit_recipe.h"
#include "core/learners/catalogue.h"

#include <nlohmann/json.hpp>

namespace thymus {
namespace {

FileFormat modelFormat()
{
    return {"thymus-model", 2, phrase("model")};
}

} // namespace

Json TrainedModel::toJson() const
{
    return {{"learner", spec.text()},
            {"preparation", specsToJson(preparation)},
            {"schema", schema->toJson()},
            {"model", saveModel(*model)},
            {"decision", decision.toJson()},
            {"ranges", rangesToJson(ranges)},
            {"profile", profile ? profile->toJson() : Json()},
            {"missing_markers", missingMarkers},
            {"edits", edits ? edits->toJson() : Json()},
            {"tuning", tuning ? tuning->toJson() : Json()}};
}

TrainedModel TrainedModel::fromJson(const Json& json)
{
    const auto schema = std::make_shared<const Schema>(Schema::fromJson(json.at("schema")));
    TrainedModel trained{Spec::parse(json.at("learner").get<std::string>()),
                         specsFromJson(json.at("preparation")),
                         schema,
                         loadModel(json.at("model"), schema),
                         Decision::fromJson(json.at("decision"), schema->classCount()),
                         json.value("missing_markers", std::vector<std::string>()),
                         json.value("tuning", Json()).is_null()
                             ? nullptr
                             : std::make_shared<const Tuning>(Tuning::fromJson(json.at("tuning"))),
                         json.value("edits", Json()).is_null() ? nullptr : EditRecipe::fromJson(json["edits"])};
    trained.ranges = rangesFromJson(json.value("ranges", Json()), *schema);
    if (const auto profile = json.find("profile"); profile != json.end() && !profile->is_null())
        trained.profile = std::make_shared<const TrainingProfile>(TrainingProfile::fromJson(*profile, *schema));
    return trained;
}

void writeModelFile(const std::filesystem::path& path, const TrainedModel& model)
{
    writeDocument(path, modelFormat(), model.toJson());
}

TrainedModel readModelFile(const std::filesystem::path& path)
{
    TrainedModel model;
    readDocument(path, modelFormat(), [&](const Json& json) { model = TrainedModel::fromJson(json); });
    return model;
}

} // namespace thymus
