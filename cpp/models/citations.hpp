#pragma once

#include <string_view>

// References that several models share. A model's own stand in its declaration.
namespace cladence::citations {

inline constexpr std::string_view nee1994 =
    "Nee S, May RM, Harvey PH (1994). The reconstructed evolutionary process. Philosophical Transactions of the Royal "
    "Society of London B 344: 305–311.";
inline constexpr std::string_view hoehna2014 =
    "Höhna S (2014). Likelihood inference of non-constant diversification rates with incomplete taxon sampling. PLoS "
    "ONE 9: e84184.";
inline constexpr std::string_view stadler2011 =
    "Stadler T (2011). Mammalian phylogeny reveals recent diversification rate shifts. Proceedings of the National "
    "Academy of Sciences USA 108: 6187–6192.";
inline constexpr std::string_view soewongsono2022 =
    "Soewongsono AC, Holland BR, O’Reilly MM (2022). The shape of phylogenies under phase-type distributed times to "
    "speciation and extinction. Bulletin of Mathematical Biology 84: 118.";

}  // namespace cladence::citations
