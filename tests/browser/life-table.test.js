import { expect, test } from 'vitest';
import { computeLifeTable } from '../../demo/charts/life-table.ts';
import { api, parseTree } from '../support/api.js';

const getSurvival = ({ survival: { x, y } }, age) => y[x.findLastIndex((edge) => edge <= age)];

test('observed survival is the Kaplan-Meier estimate, through single-child nodes and below any stem', async () => {
  // Splits at 1 and 2 + 2; tips at 2, 3, 5 and 6.
  const table = await computeLifeTable([parseTree('(((a:2,b:3):1,((c:5,d:6):2):2):50);')]);
  expect(table.maxLength).toBe(6);
  expect([0.9, 1.1, 3.9, 4.1].map((age) => getSurvival(table, age))).toEqual(
    [1, 5 / 6, 5 / 6, (5 / 6) * (2 / 3)].map((share) => expect.closeTo(share, 12)),
  );
});

test('the observed hazard of a large Weibull tree follows the true one', async () => {
  const clock = { model: 'weibull', parameters: { shape: 0.7, scale: 2 } };
  const { x, y } = (await computeLifeTable(api.simulate({ ...clock, tips: 100_000, seed: 1 }).trees)).hazard;
  const { hazard } = api.waitingTime({ ...clock, times: x });
  const errors = y.map((observed, index) => Math.abs(observed / hazard[index] - 1));
  // The first class reaches down to age 0, where this hazard is infinite, and the last two hold few splits.
  expect(Math.max(...errors.slice(1, -2))).toBeLessThan(0.1);
  expect(errors.length).toBeGreaterThan(15);
});
