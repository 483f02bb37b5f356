import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, run } from './shell.js';

export function installPackages() {
  const installedLockfile = join(projectRoot, 'node_modules', '.package-lock.json');
  const projectLockfile = join(projectRoot, 'package-lock.json');
  // npm runs `prepare` from inside its own install, with the packages already in place.
  if (process.env.npm_lifecycle_event === 'prepare' && existsSync(join(projectRoot, 'node_modules', 'rolldown')))
    return;
  if (existsSync(installedLockfile) && statSync(installedLockfile).mtimeMs >= statSync(projectLockfile).mtimeMs - 5000)
    return;
  run('npm', ['ci', '--ignore-scripts', '--include=dev']);
}
