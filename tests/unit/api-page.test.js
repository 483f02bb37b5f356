import { readFileSync } from 'node:fs';
import * as cladence from 'cladence';
import { expect, test } from 'vitest';
import { renderApiPage } from '../../js/scripts/api-page.js';

const page = readFileSync(new URL('../../docs/api.md', import.meta.url), 'utf8');

test('the API reference is up to date; if not, run `npm run docs`', () => {
  expect(page).toBe(renderApiPage());
});

test('the API reference has one heading for everything that the package exports', () => {
  for (const name of Object.keys(cladence)) {
    expect(page.match(new RegExp(`^(###|#### class) ${name}$`, 'gm')), name).toHaveLength(1);
  }
});
