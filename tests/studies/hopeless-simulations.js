// Prints the processor time, peak memory and outcome of each hopeless simulation.
// Usage: node tests/studies/hopeless-simulations.js [pattern of names]
import { spawnSync } from 'node:child_process';
import { load } from 'cladence/sync';
import { listHopelessSimulations } from '../support/hopeless-simulations.js';

const timeoutMs = 20_000;

const api = await load();
const cases = listHopelessSimulations(api);

function measureCase(index) {
  const before = process.cpuUsage();
  let outcome;
  try {
    outcome = `${api.simulate({ ...cases[index][1], seed: 1 }).trees[0].tipLabels.length} tips`;
  } catch (error) {
    outcome = `${error.code}: ${error.message}`;
  }
  const { user, system } = process.cpuUsage(before);
  const megabytes = process.resourceUsage().maxRSS / 1024;
  return `${((user + system) / 1e6).toFixed(2)} s\t${Math.round(megabytes)} MB\t${outcome}`;
}

const [argument = '', caseIndex] = process.argv.slice(2);
if (argument === '--case') {
  console.log(measureCase(Number(caseIndex)));
} else {
  // Peak memory is that of a whole process, so each case gets its own.
  for (const [index, [name]] of cases.entries()) {
    if (!new RegExp(argument).test(name)) continue;
    const command = [import.meta.filename, '--case', `${index}`];
    const { stdout } = spawnSync(process.execPath, command, { encoding: 'utf8', timeout: timeoutMs });
    console.log(`${name}\t${stdout.trim() || 'no result before the timeout'}`);
  }
}
