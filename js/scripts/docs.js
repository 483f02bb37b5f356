// Writes docs/api.md from the types and their comments.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { renderApiPage } from './api-page.js';
import { projectRoot } from './shell.js';

writeFileSync(join(projectRoot, 'docs', 'api.md'), renderApiPage());
