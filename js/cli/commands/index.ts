import type { Command } from '../command.js';
import { branchRatesCommand } from './branch-rates.js';
import { cladesCommand } from './clades.js';
import { compareCommand } from './compare.js';
import { corrTestCommand } from './corrtest.js';
import { curvesCommand } from './curves.js';
import { dateCommand } from './date.js';
import { editCommand } from './edit.js';
import { fitCommand } from './fit.js';
import { posteriorCommand } from './posterior.js';
import { profileCommand } from './profile.js';
import { ratioTestCommand } from './ratio-test.js';
import { adequacyCommand, bootstrapCommand } from './resampling.js';
import { betaCommand, summarizeCommand } from './shape.js';
import { simulateCommand } from './simulate.js';

/** In the order of the help. */
export const commands: Record<string, Command> = {
  summarize: summarizeCommand,
  edit: editCommand,
  beta: betaCommand,
  fit: fitCommand,
  compare: compareCommand,
  profile: profileCommand,
  posterior: posteriorCommand,
  curves: curvesCommand,
  'branch-rates': branchRatesCommand,
  clades: cladesCommand,
  simulate: simulateCommand,
  bootstrap: bootstrapCommand,
  adequacy: adequacyCommand,
  'ratio-test': ratioTestCommand,
  corrtest: corrTestCommand,
  date: dateCommand,
};
