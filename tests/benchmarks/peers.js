// Installs the peers that conda-forge and npm carry, and times them on this machine.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { run } from '../../js/scripts/shell.js';
import { runConda, toolchain } from '../../js/scripts/toolchain.js';
import { getSharedPath, hasShared, readSharedData } from '../support/shared.js';
import { measureMedian } from './timing.js';

const directory = join(dirname(toolchain), 'peers');
const rscript = join(directory, 'r', 'bin', 'Rscript');

/** Returns `{ job, peer, ms }` for each. */
export async function timePeers() {
  if (!existsSync(rscript)) runConda('create', join(directory, 'r'), ['r-castor', 'r-ape', 'r-aptreeshape']);
  if (!existsSync(join(directory, 'node_modules')))
    run('npm', ['install', '--prefix', directory, '--ignore-scripts', 'phylotree@2']);
  const script = join(import.meta.dirname, 'peers.R');
  const lines = execFileSync(rscript, [script, getSharedPath('data', 'trees')], { encoding: 'utf8' })
    .trim()
    .split('\n');
  const times = lines.map((line) => line.split('\t')).map(([job, peer, ms]) => ({ job, peer, ms: Number(ms) }));
  if (!hasShared) return times;
  const { phylotree } = createRequire(join(directory, 'index.js'))('phylotree');
  const text = readSharedData('trees/vascular-plants.nwk').toString();
  return [...times, { job: 'read', peer: 'phylotree.js', ms: await measureMedian(() => new phylotree(text)) }];
}
