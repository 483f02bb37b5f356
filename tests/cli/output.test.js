import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { commandText, getCsv, getJson, getOutput, runShell, saveFile } from './command.js';

const names = ['=1+1', '+1', '-1', '@SUM(A1)', ' =1', 'a,"b"', '\x1b[2J', '\u202egnp.exe'];
saveFile('named.nex', `#NEXUS begin trees; ${names.map((name) => `tree '${name}' = (A:1,B:1);`).join('')} end;`);
const unprintable = /[^\P{Cc}\n]|\u202e/u;
const simulation = 'simulate --model yule --parameters lambda=1 --tips 100 --seed 1';

test('names stay text in a CSV, and numbers stay numbers', async () => {
  const expected = ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "' =1", 'a,"b"', '\\u001b[2J', '\\u202egnp.exe'];
  expect((await getCsv('summarize named.nex')).map(({ name }) => name)).toEqual(expected);
  const [{ beta }] = await getCsv('beta', '(((((A,B),C),D),E),F);');
  expect(Number(beta)).toBeLessThan(0);
});

test('control characters in names are escaped, and JSON gives them back unchanged', async () => {
  for (const flag of ['', '--json', '--clade nothing', "--drop $'\\e[2J'"]) {
    const { stdout, stderr } = await runShell(`cladence summarize named.nex ${flag}`);
    expect(stdout + stderr).toMatch(/\w/);
    expect(stdout + stderr).not.toMatch(unprintable);
  }
  expect((await getJson('summarize named.nex')).rows.map(({ name }) => name)).toEqual(names);
});

test('an empty table is reported as such', async () => {
  const { stdout, stderr } = await runShell(
    'cladence compare --models yule --table left-out --csv',
    '(((A:1,B:1):1,C:2):1,D:3);',
  );
  expect([stdout, stderr]).toEqual(['', 'cladence: the table left-out has no rows\n']);
});

test('a reader that stops early is no failure', async () => {
  expect(await runShell(`cladence ${simulation} --count 500 | head -c 1`)).toEqual({
    status: 0,
    stdout: '(',
    stderr: '',
  });
});

test('a slow reader receives the whole output', async () => {
  expect((await runShell(`cladence ${simulation} --count 500 | (sleep 1; wc -l)`)).stdout.trim()).toBe('500');
});

test.runIf(process.platform === 'linux')('a full disk is a failure', async () => {
  const { status, stderr } = await runShell(`cladence ${simulation} > /dev/full`);
  expect(status).toBe(1);
  expect(stderr).toMatch(/^cladence: .*no space left.*\n$/);
});

test.runIf(process.platform === 'linux')('progress shows on a terminal alone, and is erased at the end', async () => {
  await getOutput(`${simulation} > tree.nwk`);
  const args = 'bootstrap tree.nwk --model birth-death --replicates 5000 --seed 1';
  const { stdout } = await runShell(`script -qec '${commandText} ${args}' /dev/null`);
  expect(stdout).toMatch(/\rReplicates \[[#.]{30}\] \d+%/);
  expect(stdout.slice(stdout.lastIndexOf('\x1b[K') - 1).slice(0, 20)).toMatch(/^\r.\[K(parameter|cladence)/);
  expect((await runShell(`cladence ${args}`)).stderr).not.toMatch(/Replicates \[/);
});

test('help lists the commands, and each has its own with an example', async () => {
  const commands = [...(await getOutput('--help')).matchAll(/^ {2}([\w-]+) /gm)].map(([, name]) => name);
  expect(commands.join(' ')).toBe(
    'summarize edit beta fit compare profile posterior curves branch-rates clades simulate bootstrap adequacy ratio-test corrtest date',
  );
  for (const name of commands) expect(await getOutput(`${name} --help`)).toContain(`Example: cladence ${name} `);
  expect(await getOutput('help fit')).toMatch(/^ {2}birth-death +lambda, mu /m);
  expect(await getOutput('--version')).toBe(`${manifest.version}\n`);
});
