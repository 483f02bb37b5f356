#pragma once

#include <array>
#include <complex>
#include <span>
#include <utility>
#include <vector>

#include "numeric/lagrange.hpp"
#include "numeric/solver_options.hpp"

// Radau IIA collocation with five stages, for stiff systems whose first component is needed at many times.
// It has order 9, and a step allocates no memory.
namespace cladence::radau {

inline constexpr int stages = 5;
template <class Number>
using ByStage = std::array<Number, stages>;
template <class Number>
using ByPower = std::array<Number, stages + 1>;
using Stages = ByStage<double>;
using State = std::array<double, 8>;
using Polynomial = ByPower<double>;
using Complex = std::complex<double>;

inline constexpr Stages nodes{0.05710419611451768, 0.2768430136381238, 0.5835904323689168, 0.8602401356562195, 1};

/// An eigenvalue of the inverse Butcher matrix, which also represents its conjugate. For y' = F in a step h, each mode
/// solves (eigenvalue / h) (W - y) = sum of in[j] F[j], and stage i is the sum over modes of Re(out[i] W).
struct Mode {
  Complex eigenvalue;
  std::array<Complex, stages> in;
  std::array<Complex, stages> out;
};

inline constexpr int modeCount = 3;
inline constexpr std::array<Mode, modeCount> modes{{
    {6.2867047517292765,
     {0.637027612464012, 0.29400784393493457, 0.07379301504981338, -0.021883614950261514, 0.017055143501501606},
     {0.5903165055889905, 0.07034563182126294, 3.4417503088721513, 17.924721804569497, 43.479581157479}},
    {{5.70095329867179, 3.2102656003085497},
     {{{0.6389114389826079, 0.22740458813972847},
       {0.3605612870087274, -0.16193962965671202},
       {0.00670984049435957, -0.03758807002564915},
       {0.0061359004852347965, -0.04768546101669664},
       {-0.012318466970929759, 0.019808572559329343}}},
     {{{0.5144198125044057, -0.7534335798030061},
       {0.4927479382232086, 1.205807888306876},
       {-0.6151696790367216, 4.1878747925368085},
       {-19.571316494066576, 11.798905007960075},
       {-50.15890441798081, 4.3745045874999935}}}},
    {{3.655694325463572, 6.543736899360077},
     {{{0.657805272509681, 0.5349393108042222},
       {0.631944172906982, -0.473896356479898},
       {-0.3837561128153544, -0.16334567709750378},
       {0.1251951960468251, 0.16311306633786865},
       {-0.0311885286481338, -0.06081034356468907}}},
     {{{-0.10473631809339626, -0.36049927283828764},
       {0.4369064299555285, 0.6969529133946755},
       {-1.82658062983543, -0.6625523065565374},
       {2.6465946894970793, -3.7910402183761827},
       {7.6793232605018105, -0.5471407725309305}}}},
}};

// These omit the checks for infinities that make the operators of std::complex slow.
inline Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}
inline double realOfProduct(Complex a, Complex b) { return a.real() * b.real() - a.imag() * b.imag(); }
inline Complex reciprocal(Complex a) { return std::conj(a) * (1 / (a.real() * a.real() + a.imag() * a.imag())); }

inline constexpr auto collocationBasis =
    computeLagrangeBasis(std::array{0.0, nodes[0], nodes[1], nodes[2], nodes[3], nodes[4]});

/// Returns the polynomial, in the fraction of the step, that is `start` at 0 and `stageValues` at the nodes.
template <class Number>
ByPower<Number> interpolateStages(Number start, const ByStage<Number>& stageValues) {
  ByPower<Number> coefficients{start};
#pragma GCC unroll 5
  for (int stage = 0; stage < stages; ++stage) {
    for (int power = 1; power <= stages; ++power)
      coefficients[power] += collocationBasis[stage + 1][power] * (stageValues[stage] - start);
  }
  return coefficients;
}

/// The adjoint of `interpolateStages`: returns the gradient by `stageValues`, and sets that by `start`.
template <class Number>
ByStage<Number> backpropagateInterpolation(const ByPower<Number>& byCoefficients, Number& byStart) {
  ByStage<Number> byStageValues{};
  byStart = byCoefficients[0];
#pragma GCC unroll 5
  for (int stage = 0; stage < stages; ++stage) {
    for (int power = 1; power <= stages; ++power)
      byStageValues[stage] += collocationBasis[stage + 1][power] * byCoefficients[power];
    byStart -= byStageValues[stage];
  }
  return byStageValues;
}

/// Returns the coefficients of degree 4 and 5 about the middle of the step, divided by `middleValue`; 0 if that is 0.
template <class Number>
std::array<Number, 2> computeLeadingTerms(const ByPower<Number>& coefficients, Number middleValue) {
  return {middleValue == 0 ? Number{} : (coefficients[4] + 2.5 * coefficients[5]) / middleValue,
          middleValue == 0 ? Number{} : coefficients[5] / middleValue};
}

struct StepControl {
  /// The next width divided by the last.
  double widthFactor = 0.25;
  bool isAccepted = false;
};

/// Compares the relative step that `leadingTerms` imply with the target `relativeStep`.
StepControl controlStep(const std::array<double, 2>& leadingTerms, double relativeStep);

/// Returns whether a state whose largest component is `largest` must be rescaled to prevent underflow or overflow.
inline bool needsRescaling(double largest) { return largest != 0 && !(largest > 1e-20 && largest < 1e20); }

/// The state is scaled to prevent underflow; the unscaled state is `unit` times it.
struct Step {
  double start = 0;
  double width = 0;
  double unit = 1;
};

class System {
 public:
  virtual ~System() = default;
  /// Advances `state` by `step`, and sets `first` to its first component at the nodes. Returns false on divergence.
  virtual bool advance(const Step& step, State& state, Stages& first) = 0;
};

/// The first component over one step: exp(logUnit) times a polynomial in the elapsed fraction of the step.
struct Piece {
  Step step;
  double logUnit = 0;
  State start{};
  Stages first{};
  Polynomial coefficients{};
  /// The gradient of the caller's sum with respect to the coefficients.
  Polynomial byCoefficients{};

  double toStepFraction(double time) const { return (time - step.start) / step.width; }
  double evaluateScaled(double time) const { return evaluatePolynomial(coefficients, toStepFraction(time)); }

  /// Records `slope`, the derivative of the caller's sum by the polynomial at `fraction` of the step.
  void addSlope(double fraction, double slope) {
    for (double& byCoefficient : byCoefficients) byCoefficient += std::exchange(slope, slope * fraction);
  }
};

struct Trajectory {
  std::vector<Piece> pieces;

  std::size_t findPiece(double time) const;

  /// Returns `weight` times the log of the first component at `time`, and records its derivative.
  double addLogTerm(double time, double weight);
};

struct Stepping {
  /// Accepted without an error estimate.
  double firstStep = 0;
  /// The target width, relative to the time scale of the first component. The error scales with its 6th power.
  double relativeStep = 0;
  /// Increasing times at which steps must end. The last ends the trajectory.
  std::span<const double> stops;
  SolverOptions solverOptions;
};

/// Solves from time 0, reusing the trajectory's memory.
void integrate(System& system, State state, const Stepping& stepping, Trajectory& trajectory);

class ReversibleSystem : public System {
 public:
  /// The adjoint of `advance`: replaces `byState`, the gradient by the end state, with that by the start state.
  virtual void stepBackward(const Piece& piece, const Stages& byFirst, State& byState) = 0;
};

/// Returns the gradient of the recorded sum by the state at time 0, with the step widths held constant.
State integrateAdjoint(ReversibleSystem& system, const Trajectory& trajectory);

}  // namespace cladence::radau
