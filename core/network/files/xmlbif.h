#pragma once

#include "core/network/network.h"

// XMLBIF 0.3, as JavaBayes and WEKA write it.
namespace thymus {

/// Refuses a document that declares entities. Throws an `Error` that gives the line.
Network parseXmlBif(std::string_view bytes);
std::string xmlBifText(const Network& network);

} // namespace thymus
