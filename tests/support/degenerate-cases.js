// Every combination of a degenerate tree, a unit of time, an origin, a sampling scheme and a condition.

/** A caterpillar tree with splits at `ages`, oldest first. Tied ages give branches of length 0. */
function writeCaterpillar(ages) {
  const writeClade = (index) => {
    const age = ages[index];
    const rest = index + 1 < ages.length ? `${writeClade(index + 1)}:${age - ages[index + 1]}` : `t${index + 2}:${age}`;
    return `(t${index + 1}:${age},${rest})`;
  };
  return `${writeClade(0)};`;
}

const ageLists = [
  [1],
  [1, 0.5],
  [1, 1],
  [1, 0],
  [1, 1e-12],
  [1, 1 - 1e-12],
  [1, 0.9, 0.8],
  [1, 0.5, 0.5],
  [1, 0.02, 0.01],
  [1, 1, 0],
  [1, 0, 0],
  Array(9).fill(1),
  [1, 1, 1, 0.3, 0.3, 0.3, 0],
  [1, 0.7, 0.5, 0.3, 0.2, 1e-12],
];
const newickTrees = [
  ...ageLists.map(writeCaterpillar),
  '(t1:1,t2:1,t3:1,t4:1);',
  '((t1:0.5,t2:0.5):0.5,(t3:0.5,t4:0.5):0.5);',
  '((t1:0,t2:0):1,(t3:0.5,t4:0.5):0.5);',
  '(((t1:0.25,t2:0.25,t3:0.25):0.25):0.5,t4:1);',
  '((t1:0,t2:0):0,t3:0);',
  // These two are not ultrametric.
  '((t1:0.5,t2:0.25):0.5,t3:0.125);',
  '((t1:0,t2:0.5):0.5,(t3:0,t4:0):0);',
];
const units = [1, 1e-12, 1e12];
const stemAges = [undefined, 1, 1.5];
const schemes = ['complete', 'uniform', 'count', 'diversified', 'stratified'];
const conditions = ['survival', 'none', 'taxa', 'three-tips'];
const dimensions = [newickTrees, units, stemAges, schemes, conditions];

export const degenerateCaseCount = dimensions.reduce((count, choices) => count * choices.length, 1);

/** Returns case `index`. `unit` replaces its unit of time. */
export function createDegenerateCase(api, index, unit) {
  let remainder = index;
  const [newick, ownUnit, stemAge, scheme, condition] = dimensions.map((choices) => {
    const choice = choices[remainder % choices.length];
    remainder = Math.floor(remainder / choices.length);
    return choice;
  });
  unit ??= ownUnit;
  const [tree] = api.readTrees(newick.replace(/(?<=:)[^,)]+/g, (length) => length * unit)).trees;
  const labels = newick.match(/t\d+/g);
  const sampling = { scheme };
  if (scheme !== 'complete') sampling.totalSpecies = 5 * labels.length;
  if (scheme === 'stratified') sampling.cutoffAge = 0.6 * unit;
  const settingValues = {
    shiftAges: [0.4 * unit],
    covariate: { ages: [0, 0.6 * unit, 2 * unit], values: [1, 3, 0] },
    traits: Object.fromEntries(labels.map((label, tipIndex) => [label, tipIndex === 0 || tipIndex === 4 ? 'a' : 'b'])),
  };
  const options = { sampling, condition, stemAge: stemAge && stemAge * unit };
  const models = api
    .describeModels()
    .filter(({ samplingSchemes, conditions }) => samplingSchemes.includes(scheme) && conditions.includes(condition))
    .map(({ model, family, settings, nestedModels }) => {
      const required = Object.entries(settingValues).filter(([name]) => settings.includes(name));
      return { family, settings, nestedModels, options: { model, ...options, ...Object.fromEntries(required) } };
    });
  const name = `${index}: ${newick} x ${unit}, ${scheme}, ${condition}, stem ${stemAge}`;
  const hasZeroBranch =
    stemAge === 1 || newick.includes('):0,') || newick.includes('):0)') || api.summarize(tree).polytomies > 0;
  return { index, name, tree, unit, tipCount: labels.length, hasZeroBranch, options, models };
}

const refusalCodes = ['too-few-tips', 'unsuitable-tree', 'not-ultrametric', 'invalid-option', 'limit'];

/** Returns the path of each NaN in `value`, and of each failure that is not a refusal. */
function listInvalidPaths(value, path) {
  if (Number.isNaN(value)) return [`${path} is NaN`];
  if (typeof value !== 'object' || value === null) return [];
  if (value.code === 'internal') return [`${path}: ${value.message}`];
  return Object.entries(value)
    .flatMap(([key, item]) => listInvalidPaths(item, `${path}.${key}`))
    .slice(0, 3);
}

/** Returns the result of `call`, or nothing where it throws. Adds a NaN or an unclear error to `faults`. */
export function attemptCall(faults, name, call) {
  try {
    const result = call();
    faults.push(...listInvalidPaths(result, name));
    return result;
  } catch (error) {
    // No case has fixed values or an unsuitable unit, so a search that finds no probability has failed.
    const isRefusal =
      refusalCodes.includes(error.code) && !/\bnan\b|gives the data no probability/i.test(error.message);
    if (!isRefusal) faults.push(`${name}: ${error.code}: ${error.message}`);
    return undefined;
  }
}
