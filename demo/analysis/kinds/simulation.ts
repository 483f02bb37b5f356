import type { ClockSimulation, Fit, ModelName, ModelSettings, Simulation } from 'cladence';
import { formatCount, formatList, formatSampling, joinText } from '../../format.js';
import { describeSettings, formatAges, formatModelTitle, formatParameters } from '../fits.js';
import type { SimulationOptions } from '../types.js';
import type { RunKind } from './kind.js';
import { object, trees } from './schemas.js';

const describeProcess = (process: { model: ModelName; parameters: unknown }) =>
  `the model “${formatModelTitle(process)}” with ${formatParameters(process.parameters as Fit['parameters'])}`;

function describeClocks({ speciation, extinction, mode = 'symmetric' }: ClockSimulation): string {
  const clocks = Object.entries({ speciation, extinction }).flatMap(([event, clock]) =>
    clock && 'model' in clock ? `times to ${event} from ${describeProcess(clock)}` : [],
  );
  return `by ${mode} speciation, drawing ${formatList(clocks)}`;
}

export function describeSimulation(options: SimulationOptions): string {
  const { count = 1, tips, age, seed, complete } = options;
  const { sampling, stemAge }: ModelSettings = options;
  const size = joinText([tips && formatCount(tips, 'tip'), age && `age ${Number(age.toPrecision(6))}`], ' and ');
  const details = [
    sampling && formatSampling(sampling),
    stemAge && `stem ${formatAges(stemAge)}`,
    ...('model' in options ? describeSettings(options) : []),
    complete && 'extinct lineages kept',
    `seed ${seed}`,
  ];
  const process = 'speciation' in options ? describeClocks(options) : `under ${describeProcess(options)}`;
  return `We simulated ${formatCount(count, 'tree')} of ${size} ${process} (${joinText(details, '; ')}).`;
}

export const simulationKind: RunKind<SimulationOptions, Simulation> = {
  name: 'simulation',
  call: 'simulate',
  title: 'Simulation',
  resultSchema: object({ trees }),
  describe: ({ options }) => describeSimulation(options),
};
