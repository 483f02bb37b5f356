#include "io/format.hpp"

#include <array>

#include "support/text.hpp"

namespace cladence {
namespace {

using namespace std::string_view_literals;

struct UnsupportedSignature {
  std::string_view prefix;
  std::string_view description;
};

constexpr auto utf16 = "UTF-16 text. Save it as UTF-8";
constexpr auto rData = "an R data file (.rda, .RData or .rds). Load it in R, and export the tree with ape::write.tree";
constexpr auto archive = "compressed in a way that is not read here. Unpack it first";

constexpr std::array unsupportedSignatures{
    UnsupportedSignature{"\x1F\x8B",
                         "gzipped. Unpack it, or use readTrees of 'cladence', since 'cladence/sync' cannot"},
    UnsupportedSignature{"PK\x03\x04",
                         "a zip archive or an office document. Unpack it, or save the tree as plain text"},
    UnsupportedSignature{"BZh", archive},
    UnsupportedSignature{"\xFD\x37zXZ", archive},
    UnsupportedSignature{"\x28\xB5\x2F\xFD", archive},
    UnsupportedSignature{"\xFF\xFE", utf16},
    UnsupportedSignature{"\xFE\xFF", utf16},
    UnsupportedSignature{"(\0"sv, utf16},
    UnsupportedSignature{"#\0"sv, utf16},
    UnsupportedSignature{"\0("sv, utf16},
    UnsupportedSignature{"\0#"sv, utf16},
    UnsupportedSignature{"RDX2\n", rData},
    UnsupportedSignature{"RDX3\n", rData},
    UnsupportedSignature{"RDA2\n", rData},
    UnsupportedSignature{"RDA3\n", rData},
    UnsupportedSignature{"X\n\0\0\0"sv, rData},
    UnsupportedSignature{"%PDF", "a PDF. Give the tree file that the figure was drawn from"},
    UnsupportedSignature{"{\\rtf", "rich text (RTF). Save it as plain text"},
    UnsupportedSignature{"{", "JSON. Export the tree as Newick or NEXUS"},
    UnsupportedSignature{"<", "XML or HTML, such as phyloXML, NeXML or a web page. Export the tree as Newick or NEXUS"},
    UnsupportedSignature{">", "FASTA, which holds sequences. Infer a tree from them, and give it as Newick or NEXUS"},
};

void requireNotTar(const Tokenizer& tokens) {
  constexpr std::size_t magicOffset = 257;
  constexpr auto magic = "\0ustar"sv;  // with the padding byte before it
  const auto text = tokens.getRemainingText();
  if (text.size() < magicOffset + magic.size()) {
    tokens.requireEnd();
  } else if (text.substr(magicOffset - 1).starts_with(magic)) {
    fail(code::unsupportedFormat, "The file is a tar archive. Unpack it, and give the tree file inside.");
  }
}

}  // namespace

std::string_view getFormatName(Format format) {
  return std::array{"newick", "nexus", "revbayes"}[static_cast<std::size_t>(format)];
}

Format detectFormat(Tokenizer tokens) {
  requireNotTar(tokens);
  tokens.skipBlanks();
  for (const auto& [prefix, description] : unsupportedSignatures) {
    if (tokens.consume(prefix)) fail(code::unsupportedFormat, formatText("The file is {}.", description));
  }
  Tokenizer afterHeader = tokens;
  afterHeader.skipHashLines();
  if (isKeyword(afterHeader.readToken(newickWord), "iteration")) return Format::revbayes;
  const auto word = tokens.readToken(newickWord);
  return isKeyword(word, "#nexus") || isKeyword(word, "begin") ? Format::nexus : Format::newick;
}

}  // namespace cladence
