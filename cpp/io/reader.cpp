#include "io/reader.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "io/revbayes.hpp"
#include "support/text.hpp"
#include "tree/find_tips.hpp"

namespace cladence {
namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

std::int64_t countBurninTrees(const ReadOptions& options) {
  if (options.burnin >= 1) return static_cast<std::int64_t>(options.burnin);
  if (options.burnin > 0 && options.treesInFile == 0) return std::numeric_limits<std::int64_t>::max();
  // 0.29 * 100 falls just short of 29.
  return static_cast<std::int64_t>(
      std::min(options.burnin * options.treesInFile * (1 + 1e-15), std::max(options.treesInFile - 1, 0.0)));
}

double computeLimitFraction(double nodes, double trees) { return std::max(nodes / maxNodesKept, trees / maxTreesKept); }

bool mayExceedLimit(std::string_view text) {
  if (text.size() <= maxTreesKept) return false;
  const auto count = [&](char mark) {
    return static_cast<double>(countBytes(text, [&](char byte) { return byte == mark; }));
  };
  const double trees = count(';') + 1;
  return computeLimitFraction(count(',') + count('(') + trees, trees) > 1;
}

}  // namespace

TreeReader::TreeReader(const ReadOptions& options) : options(options), firstKept(countBurninTrees(options)) {}

TreeFile TreeReader::read(const std::string& chunk, bool isLast) {
  const std::string& text = isLast && buffer.empty() ? chunk : buffer += chunk;
  TreeFile file;
  if (buffer.size() < retrySize && !isLast) return file;
  Tokenizer tokens(text, origin, isLast);
  const char* statement = tokens.getPosition();
  try {
    if (!format) {
      Tokenizer start = tokens;
      start.consume(byteOrderMark);
      format = detectFormat(start);
    }
    for (; tokens.peek() != Tokenizer::endOfFile; statement = tokens.getPosition()) readStatement(tokens, file);
  } catch (const IncompleteInput&) {
    const std::string_view consumed(buffer.data(), statement);
    origin.advanceOver(consumed);
    buffer.erase(0, consumed.size());
    // Doubling the buffer before each retry keeps the retries of one long tree linear.
    retrySize = 2 * buffer.size();
    return file;
  } catch (const TruncatedInputError& error) {
    if (parsedTreeCount == 0) throw;
    file.warnings.push_back(
        {"unfinished-tree",
         formatText("The file ends in the middle of tree {} (line {}), which was left out. Is the run unfinished?",
                    parsedTreeCount + 1, error.line)});
  }
  requireTrees(tokens);
  file.format = getFormatName(*format);
  file.simulated = hasOnlySimulatedLabels && hasVariedTopology;
  file.treesInFile = static_cast<double>(parsedTreeCount);
  return file;
}

void TreeReader::readStatement(Tokenizer& tokens, TreeFile& file) {
  if (!nexus.isSkippingCommand()) {
    tokens.skipBlanks();
    // Each of several concatenated files may have one.
    if (tokens.consume(byteOrderMark)) return;
  }
  const char* begin = tokens.getPosition();
  ParsedTree parsed;
  const bool isTree = format == Format::nexus      ? nexus.readCommand(tokens, parsed)
                      : format == Format::revbayes ? readTraceRow(tokens, parsed)
                                                   : readNewickStatement(tokens, parsed, parsedTreeCount == 0);
  if (!isTree) return;
  if (format == Format::newick) tokens.requireUtf8(begin);
  const std::int64_t afterBurnin = parsedTreeCount++ - firstKept;
  if (afterBurnin >= 0 && afterBurnin % options.thin == 0) keepTree(tokens, std::move(parsed), file);
}

void TreeReader::keepTree(const Tokenizer& tokens, ParsedTree parsed, TreeFile& file) {
  keptNodeCount += parsed.tree.size();
  file.limitFraction = computeLimitFraction(keptNodeCount, ++keptTreeCount);
  if (file.limitFraction > 1) {
    fail(code::limit, formatText("At most {} million nodes and {} million trees can be kept from a file, and tree {} "
                                 "exceeds that. Keep fewer with `burnin` and `thin`.",
                                 maxNodesKept / 1'000'000, maxTreesKept / 1'000'000, parsedTreeCount));
  }
  if (options.countOnly) return;
  if (format == Format::nexus) nexus.translateTips(tokens, parsed);
  if (parsed.clockRate != 1 && !std::exchange(hasClockRateWarning, true)) {
    file.warnings.push_back(
        {"clock-rate",
         formatText("The lengths of each MrBayes tree were divided by its clock rate ({} in tree {}), which "
                    "converts substitutions per site to time.",
                    parsed.clockRate, parsedTreeCount)});
  }
  file.trees.push_back(assembleTree(std::move(parsed)));
  trackSimulatedLabels(file.trees.back());
  warnOfDuplicateTips(file.trees.back(), file);
}

void TreeReader::warnOfDuplicateTips(const Tree& tree, TreeFile& file) {
  if (const auto label = hasDuplicateWarning ? "" : findDuplicateTip(tree); !label.empty()) {
    hasDuplicateWarning = true;
    file.warnings.push_back(
        {"duplicate-labels",
         formatText("Tree {} has several tips named {}. Each counts as a species, and none can be selected by name.",
                    parsedTreeCount, quoteExcerpt(label))});
  }
}

void TreeReader::trackSimulatedLabels(const Tree& tree) {
  hasOnlySimulatedLabels = hasOnlySimulatedLabels && hasSimulatedLabels(tree);
  if (!hasOnlySimulatedLabels || hasVariedTopology) return;
  if (firstTopology.empty()) firstTopology = tree.parents;
  hasVariedTopology = tree.parents != firstTopology;
}

void TreeReader::requireTrees(const Tokenizer& tokens) const {
  if (parsedTreeCount == 0) {
    nexus.rejectUnsupportedBlocks();
    tokens.failAt(tokens.getPosition(), format == Format::nexus
                                            ? "The NEXUS file has no tree. Give a file with a TREES block."
                                            : "The file has no tree. Give Newick, NEXUS or a RevBayes tree trace.");
  }
  if (keptTreeCount == 0 && !options.countOnly) {
    failOption("burnin", options.burnin,
               formatText("of {} leaves none of the file's {} trees. Use a smaller one.", firstKept, parsedTreeCount));
  }
}

TreeFile readTrees(const std::string& text, ReadOptions options) {
  const auto countTrees = [&] {
    ReadOptions counting = options;
    counting.countOnly = true;
    return TreeReader(counting).read(text, true).treesInFile;
  };
  if (options.burnin > 0 && options.burnin < 1) options.treesInFile = countTrees();
  if (mayExceedLimit(text)) countTrees();
  return TreeReader(options).read(text, true);
}

}  // namespace cladence
