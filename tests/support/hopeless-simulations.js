// Simulations that are too large, or that almost never reach the requested size, for every kind of source.

const createExponentialClock = (rate) => ({ model: 'exponential', parameters: { rate } });
const extinctionNames = ['mu', 'extinction'];

function listModelSources(api) {
  const covariate = { ages: [0, 5, 1e9], values: [0, 1, 0] };
  const sources = api.describeModels().map(({ model, settings, parameters }) => ({
    model,
    parameters: Object.fromEntries(parameters.map(({ name, example }) => [name, example])),
    ...(settings.includes('covariate') && { covariate }),
  }));
  return [...sources, { ...sources.find(({ model }) => model === 'protracted'), process: 'full' }];
}

/** Returns `source` with each extinction rate set to `rate`, or nothing where it has none. */
function withExtinction(source, rate) {
  if (source.speciation) return { ...source, extinction: createExponentialClock(rate) };
  const name = extinctionNames.find((candidate) => candidate in source.parameters);
  if (!name) return undefined;
  const given = source.parameters[name];
  return { ...source, parameters: { ...source.parameters, [name]: given.map?.(() => rate) ?? rate } };
}

const createUniformSampling = (fraction) => ({ scheme: 'uniform', fraction });

/** Returns pairs of a name and the options of `simulate`. A source that is drawn directly may still succeed. */
export function listHopelessSimulations(api) {
  const sources = [
    ...listModelSources(api),
    { speciation: createExponentialClock(1), extinction: createExponentialClock(0.5) },
  ];
  const cases = sources.flatMap((source) => {
    const declining = withExtinction(source, 50);
    const name = [source.model ?? 'clocks', source.process].filter(Boolean).join(' ');
    return Object.entries({
      'old age': { ...source, age: 1e3 },
      'very old age': { ...source, age: 1e9 },
      'too many tips': { ...source, tips: 2e7 },
      'too many trees': { ...source, tips: 1000, count: 1e6 },
      'tiny sampled fraction': { ...source, tips: 1000, sampling: createUniformSampling(1e-9) },
      'many tips at a young age': { ...source, tips: 1000, age: 0.01 },
      'few tips at an old age': { ...source, tips: 3, age: 100 },
      'decline, by tips': declining && { ...declining, tips: 1000 },
      'decline, by age': declining && { ...declining, age: 100 },
      'decline, by both': declining && { ...declining, tips: 1000, age: 10 },
    }).flatMap(([scenario, options]) => (options ? [[`${name}: ${scenario}`, options]] : []));
  });
  const createDiversitySource = (lambda, mu, capacity) => ({
    model: 'diversity-dependent',
    parameters: { lambda, mu, capacity },
  });
  const critical = { speciation: createExponentialClock(1), extinction: createExponentialClock(1) };
  const createProtractedSource = (completion) => ({
    model: 'protracted',
    process: 'full',
    parameters: { initiation: 1, completion, extinction: 0 },
  });
  const weibull = { model: 'weibull', parameters: { shape: 0.01, scale: 1 } };
  const stratified = { scheme: 'stratified', totalSpecies: 1e6, cutoffAge: 0.1 };
  return [
    ...cases,
    ['diversity-dependent: tips above the capacity', { ...createDiversitySource(1, 0.5, 50), tips: 95, age: 20 }],
    ['diversity-dependent: no limit', { ...createDiversitySource(1, 0.2, 1e13), age: 100 }],
    ['diversity-dependent: high turnover', { ...createDiversitySource(1e4, 9e3, 100), age: 100 }],
    ['clocks: critical', { ...critical, tips: 1e6 }],
    ['clocks: critical, general approach', { ...critical, tips: 1e5, approach: 'general' }],
    ['clocks: no split by the age', { speciation: createExponentialClock(1e-12), age: 1 }],
    ['weibull: explosion at once', { ...weibull, age: 1 }],
    ['protracted full: no completion, by tips', { ...createProtractedSource(1e-12), tips: 10 }],
    ['protracted full: no completion, by age', { ...createProtractedSource(1e-12), age: 14 }],
    ['yule: too few strata', { model: 'yule', parameters: { lambda: 1 }, tips: 10, sampling: stratified }],
    [
      'yule-burst: too few strata',
      { model: 'yule-burst', parameters: { lambda0: 1, lambda1: 1, alpha: 1 }, tips: 10, sampling: stratified },
    ],
  ];
}
