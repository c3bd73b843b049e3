#include "core/report/step_citations.h"

#include "core/filters/preparation.h"

namespace thymus {

std::optional<Citation> citationOfStep(const Spec& step)
{
    static const Citation selectiveBayes{
        {"Langley, Pat", "Sage, Stephanie"},
        "Induction of selective Bayesian classifiers",
        "Proceedings of the Tenth Conference on Uncertainty in Artificial Intelligence, 399-406",
        1994};
    static const std::map<std::string, std::optional<Citation>> byMethod{
        {"discretize:mdl",
         Citation{{"Fayyad, Usama M.", "Irani, Keki B."},
                  "Multi-interval discretization of continuous-valued attributes for classification learning",
                  "Proceedings of the 13th International Joint Conference on Artificial Intelligence, 1022-1027",
                  1993}},
        {"select:relieff", learnerEntry("refwnb").citation},
        {"select:cfs", learnerEntry("cfswnb").citation},
        {"select:forward", selectiveBayes},
        {"select:backward", selectiveBayes},
        {"balance:smote",
         Citation{{"Chawla, Nitesh V.", "Bowyer, Kevin W.", "Hall, Lawrence O.", "Kegelmeyer, W. Philip"},
                  "SMOTE: synthetic minority over-sampling technique",
                  "Journal of Artificial Intelligence Research 16, 321-357",
                  2002}}};
    const std::optional<ParameterInfo> method = methodOf(step);
    const auto found = method ? byMethod.find(step.id + ':' + method->value) : byMethod.end();
    return found == byMethod.end() ? std::nullopt : found->second;
}

} // namespace thymus
